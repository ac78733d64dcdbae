from argparse import ArgumentParser
from typing import Any

from campaign.access import accounts
from campaign.management.base import PlaguebookCommand, address, last_port


class Command(PlaguebookCommand):
    help = "Print a single-use link that sets a GM's password, for a new GM or one who forgot theirs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--port", type=int, help="by default the one that the server last had")

    def handle(self, name: str, port: int | None, **_: Any) -> str:
        known = accounts.find_gm(name)
        user = known or accounts.gm_named(name)
        whose = f"{user.username}'s password" if known else f"the password of a new account, {user.username}"
        link = address(port or last_port()) + accounts.issue_link(user)
        return f"This link sets {whose}. It works once, within a day:\n{link}"
