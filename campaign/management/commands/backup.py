from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from campaign.eventstore import backups
from campaign.management.base import PlaguebookCommand


class Command(PlaguebookCommand):
    help = "Copy the database to one file. Safe while the server runs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, nargs="?", help="a new file; by default one in the data folder")

    def handle(self, file: Path | None, **_: Any) -> str:
        file = file or backups.new_name("backup")
        backups.back_up(file)
        return str(file)
