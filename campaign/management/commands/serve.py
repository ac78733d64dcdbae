import os
import socket
from argparse import ArgumentParser
from typing import Any

import uvicorn
from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandError
from django.db import connection

from campaign.access import accounts
from campaign.live.sockets import LARGEST_MESSAGE
from campaign.management.base import DEFAULT_PORT, PORT_FILE, PlaguebookCommand, address
from campaign.web.lan import Hosts, addresses
from campaign.web.links import command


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
        PORT_FILE.touch(mode=0o600)
        PORT_FILE.write_text(str(port), "utf-8")
        if lan:
            self._open_to_lan()
        self._greet(port)
        if connection.vendor != "sqlite":
            # SQLite's stays open: closing the last connection to it costs a checkpoint, at every request.
            connection.close()
        uvicorn.run(
            "campaign.asgi:warming_up",
            factory=True,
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

    def _open_to_lan(self) -> None:
        os.environ["PLAGUEBOOK_LAN"] = "1"  # For other workers, which read the settings anew.
        settings.LAN = True
        settings.ALLOWED_HOSTS = Hosts(settings.ALLOWED_HOSTS)

    def _greet(self, port: int) -> None:
        say = self.stdout.write
        say(f"Plaguebook is at {address(port)}  (data in {settings.DATA_DIR}; Ctrl-C stops it)")
        if settings.PUBLIC_URL:
            say(f"Its proxy should forward to {addresses()[0] if settings.LAN else '127.0.0.1'}, port {port}.")
        elif settings.LAN:
            say(f"Phones on this network can reach it at http://{addresses()[0]}:{port}")
        else:
            say(f"Only this computer can reach it. For phones, start it with `{command('serve --lan')}`.")
        if not accounts.anyone_can_sign_in():
            # An account that `demo` or `token` made is taken over, with its campaigns.
            only = User.objects.first() if User.objects.count() == 1 else None
            say("\nOpen this link to set up the GM's account. It works once:\n")
            say(f"  {address(port)}{accounts.issue_link(only)}\n")
        self.stdout.flush()
