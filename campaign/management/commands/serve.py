import ipaddress
import os
import socket
from argparse import ArgumentParser
from typing import Any

import ifaddr
import uvicorn
from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandError
from django.db import connection

from campaign.access import accounts
from campaign.live.sockets import LARGEST_MESSAGE
from campaign.management.base import DEFAULT_PORT, PlaguebookCommand, address


class Command(PlaguebookCommand):
    help = "Start the server."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=DEFAULT_PORT)
        parser.add_argument("--lan", action="store_true", help="let phones on the local network connect")
        parser.add_argument("--workers", type=int, default=1, help="server processes; more than one needs Redis")

    def handle(self, port: int, lan: bool, workers: int, **_: Any) -> None:
        if workers < 1 or not 0 < port < 2**16:
            raise CommandError("--workers must be 1 or more, and --port from 1 to 65535.")
        if workers > 1 and not settings.REDIS_URL:
            raise CommandError(
                "More than one worker needs Redis, or a roll on one would not reach the pages open on another. "
                "Set PLAGUEBOOK_REDIS_URL."
            )
        host = "0.0.0.0" if lan else "127.0.0.1"
        try:
            socket.create_server((host, port)).close()
        except OSError as error:
            raise CommandError(f"Cannot listen on port {port} ({os.strerror(error.errno or 0)}). Try --port.") from None
        self._greet(port, self._open_to_lan() if lan else [])
        if connection.vendor != "sqlite":
            # SQLite's stays open: closing the last connection to it costs a checkpoint, at every request.
            connection.close()
        uvicorn.run(
            "campaign.asgi:application",
            host=host,
            port=port,
            workers=workers,
            ws="websockets-sansio",
            ws_max_size=LARGEST_MESSAGE,
            ws_per_message_deflate=False,  # It would compress the same page again for each socket.
            lifespan="off",
            # Addresses with keys in them would be logged at the level below this.
            log_level="warning",
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=3,
        )

    def _open_to_lan(self) -> list[str]:
        found = [
            ipaddress.ip_address(ip.ip) for card in ifaddr.get_adapters() for ip in card.ips if isinstance(ip.ip, str)
        ]
        usable = [str(ip) for ip in found if not (ip.is_loopback or ip.is_link_local)]
        # Home networks first; 172.x is mostly a container's bridge.
        addresses = sorted(usable, key=lambda ip: (not ip.startswith("192.168."), ip.startswith("172.")))
        name = socket.gethostname().lower().removesuffix(".local")
        settings.LAN_HOSTS = [*addresses, f"{name}.local", name]
        settings.ALLOWED_HOSTS += settings.LAN_HOSTS
        os.environ["PLAGUEBOOK_LAN_HOSTS"] = " ".join(settings.LAN_HOSTS)
        return addresses or settings.LAN_HOSTS[:1]

    def _greet(self, port: int, lan_addresses: list[str]) -> None:
        say = self.stdout.write
        say(f"Plaguebook is at {address(port)}  (data in {settings.DATA_DIR}; Ctrl-C stops it)")
        for one in lan_addresses:
            say(f"Phones on this network can reach it at http://{one}:{port}")
        if not lan_addresses and not settings.PUBLIC_URL:
            say("Only this computer can reach it. For phones use `serve --lan`, or `make run LAN=1`.")
        if not accounts.anyone_can_sign_in():
            # An account that `demo` or `token` made is taken over, with its campaigns.
            only = User.objects.first() if User.objects.count() == 1 else None
            say("\nOpen this link to set up the GM's account. It works once:\n")
            say(f"  {address(port)}{accounts.issue_link(only)}\n")
        self.stdout.flush()
