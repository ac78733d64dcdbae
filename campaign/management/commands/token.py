from argparse import ArgumentParser
from typing import Any

from campaign.access import accounts
from campaign.management.base import PlaguebookCommand


class Command(PlaguebookCommand):
    help = "Print a new API token for a GM's account, which is made if it is new."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")

    def handle(self, name: str, **_: Any) -> str:
        return accounts.issue_token(accounts.gm_named(name))
