"""The status code and the words for everything that can stop a request, for pages and the API alike."""

import logging

from django.core.exceptions import PermissionDenied
from django.db import Error as DatabaseError
from django.http import Http404

from campaign.log.cache import Damaged
from diseases.refusals import Invalid, Pointless

logger = logging.getLogger(__name__)


def explain(error: Exception) -> tuple[int, str] | None:
    if isinstance(error, Invalid):
        return 422, "\n".join(error.problems)
    if isinstance(error, Pointless):
        return 409, str(error)
    if isinstance(error, PermissionDenied):
        return 403, str(error)
    if isinstance(error, Http404):
        return 404, "There is nothing here, or it belongs to someone else."
    if isinstance(error, Damaged):
        return 500, str(error)
    if isinstance(error, DatabaseError):
        logger.error("The database failed: %s", error)
        return 503, f"{_database_trouble(str(error).lower())} Nothing was saved."
    return None


def _database_trouble(message: str) -> str:
    if "locked" in message:
        return "Another program has the database locked. Close it, then try again."
    if "full" in message or "no space" in message or "i/o error" in message:
        return "The server's disk is full or failing. Free some space, then try again."
    return "The database failed. Try again; if it goes on, the server's console says why."
