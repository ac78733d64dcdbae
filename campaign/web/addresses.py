"""Addresses by name."""

from functools import lru_cache
from urllib.parse import urlencode

from django.urls import reverse


@lru_cache(8192)  # Every push spells hundreds.
def url(name: str, /, *args: object, **query: object) -> str:
    path = reverse(name, args=args)
    parameters = query_string(**query)
    return f"{path}?{parameters}" if parameters else path


def query_string(**query: object) -> str:
    """Parameters that are empty are left out."""
    return urlencode({name: value for name, value in query.items() if value not in (None, "")})
