"""Connections are kept between requests, since opening one costs as much as an action."""

import os
from typing import Any

from django.db.backends.sqlite3 import base


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        connection = super().get_new_connection(conn_params)
        self._file = self._present_file()
        return connection

    def is_usable(self) -> bool:
        """Restoring a damaged database moves it aside, where a connection that was kept would go on reading it."""
        return self._present_file() == self._file

    def _present_file(self) -> int | None:
        try:
            return os.stat(self.settings_dict["NAME"]).st_ino
        except FileNotFoundError:
            return None
