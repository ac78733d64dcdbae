"""What the project's commands share."""

import sqlite3
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import BaseCommand, CommandError
from django.db import Error as DatabaseError
from tqdm import tqdm

from campaign.access import accounts
from campaign.eventstore import upgrades
from campaign.eventstore.cache import Damaged
from diseases.events.errors import Refusal

DEFAULT_PORT = 8000
PORT_FILE: Path = settings.DATA_DIR / "port"


class PlaguebookCommand(BaseCommand):
    """Readies the database first, and reports a refusal in a line, not a traceback."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--traceback",
        "--no-color",
        "--force-color",
    }
    prepares = True

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            if self.prepares:
                upgrades.prepare()
            return super().execute(*args, **options)
        except (Refusal, Damaged, OSError, DatabaseError, sqlite3.Error) as error:
            raise CommandError(error) from error


def last_port() -> int:
    """That of the last `serve`."""
    return int(PORT_FILE.read_text("utf-8") or DEFAULT_PORT) if PORT_FILE.exists() else DEFAULT_PORT


def address(port: int) -> str:
    return settings.PUBLIC_URL or f"http://127.0.0.1:{port}"


def progress[T](items: Iterable[T], what: str, total: int | None = None) -> Iterable[T]:
    """Shows a bar on a terminal, once the work has gone on long enough to need one."""
    return tqdm(items, what, total, leave=False, delay=0.5, disable=None, unit=" events")


def owner(name: str | None) -> User:
    """The GM who is named, or else the only one."""
    if name:
        return accounts.gm_named(name)
    gms = list(User.objects.all())
    if len(gms) > 1:
        raise CommandError(f"Say whose it is with --gm: {', '.join(gm.username for gm in gms)}")
    return gms[0] if gms else accounts.gm_named("GM")
