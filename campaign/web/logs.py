"""Keeps the console readable while Redis is down."""

import logging
import sys
import time

QUIET = 60  # Seconds.


class NoticesDown(logging.Filter):
    """Turns a traceback every second into one line a minute."""

    _next = 0.0

    def filter(self, record: logging.LogRecord) -> bool:
        if time.monotonic() < self._next:
            return False
        self._next = time.monotonic() + QUIET
        record.msg = "Redis cannot be reached (%r). Until it is back, pages follow within three seconds."
        record.args = (sys.exception(),)
        record.exc_info = None
        return True
