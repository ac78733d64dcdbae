"""The status code and the words for everything that can stop a request, for pages and the API alike."""

import errno
import logging

from django.core.exceptions import PermissionDenied
from django.db import Error as DatabaseError
from django.http import Http404
from msgspec import Struct

from campaign.eventstore.cache import Damaged
from diseases.events.errors import Invalid, Pointless

logger = logging.getLogger(__name__)


class Failure(Struct, frozen=True):
    status: int
    message: str

    @property
    def is_servers_fault(self) -> bool:
        return self.status >= 500


DISK_FULL = "The server's disk is full or failing. Free some space, then try again."
NOT_FOUND = Failure(404, "There is nothing here, or it belongs to someone else.")


def explain(error: BaseException | None) -> Failure | None:
    """None means that it is a crash."""
    if isinstance(error, Invalid):
        return Failure(422, "\n".join(error.problems))
    if isinstance(error, Pointless):
        return Failure(409, str(error))
    if isinstance(error, PermissionDenied):
        return Failure(403, str(error))
    if isinstance(error, Http404):
        return NOT_FOUND
    if isinstance(error, Damaged):
        return Failure(500, str(error))
    if isinstance(error, DatabaseError):
        logger.error("The database failed: %s", error)
        return Failure(503, f"{_database_trouble(str(error).lower())} Nothing was saved.")
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return Failure(503, f"{DISK_FULL} Nothing was saved.")
    return None


def _database_trouble(message: str) -> str:
    if "locked" in message:
        return "Another program has the database locked. Close it, then try again."
    if "full" in message or "no space" in message or "i/o error" in message:
        return DISK_FULL
    return "The database failed. Try again; if it goes on, the server's console says why."
