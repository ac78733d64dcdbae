"""How to reach this server from elsewhere: an invitation's address, and the command that manages it."""

import sys
from pathlib import Path
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port

from campaign.web import lan
from campaign.web.addresses import url

LOOPBACK = ("localhost", "127.0.0.1", "[::1]")


def invitations(request: HttpRequest, key: str) -> list[str]:
    """One for each address that a phone might use, the best first. The key is in the query, which is never logged."""
    return [f"{origin}{url('join')}?key={key}" for origin in _origins(request)]


def _origins(request: HttpRequest) -> list[str]:
    if settings.PUBLIC_URL:
        # The GM's browser knows the port, which the setting may lack.
        visited = request.headers.get("Origin", "")
        return [visited if visited.rpartition(":")[0] == settings.PUBLIC_URL else settings.PUBLIC_URL]
    host, port = split_domain_port(request.get_host())
    hosts = [host]
    if settings.LAN:
        hosts = [one for one in dict.fromkeys([host, *lan.addresses()]) if one not in LOOPBACK]
    return [f"http://{one}{port and ':'}{port}" for one in hosts]


def is_local(link: str) -> bool:
    return not settings.PUBLIC_URL and split_domain_port(urlsplit(link).netloc)[0] in LOOPBACK


def command(arguments: str) -> str:
    """As the host would type it. After `make run` it is in the checkout, and not on their PATH."""
    script = Path(sys.argv[0]).absolute()
    if script.name == "manage.py":
        return f"python manage.py {arguments}"
    if script.is_relative_to(Path.cwd() / ".venv"):
        return f"{script.relative_to(Path.cwd())} {arguments}"
    return f"plaguebook {arguments}"
