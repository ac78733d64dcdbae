from argparse import ArgumentParser
from typing import Any

from campaign.access import accounts
from campaign.management.base import DEFAULT_PORT, PlaguebookCommand, address


class Command(PlaguebookCommand):
    help = "Print a single-use link that sets a GM's password, for a new GM or one who forgot theirs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--port", type=int, default=DEFAULT_PORT, help="the port that the server is on")

    def handle(self, name: str, port: int, **_: Any) -> str:
        known = accounts.find_gm(name)
        user = known or accounts.gm_named(name)
        whose = f"{user.username}'s password" if known else f"the password of a new account, {user.username}"
        return f"This link sets {whose}. It works once, within a day:\n{address(port)}{accounts.issue_link(user)}"
