from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from campaign.eventstore import backups, upgrades
from campaign.management.base import PlaguebookCommand


class Command(PlaguebookCommand):
    help = "Replace the database with a backup, keeping a copy of what it replaces."
    prepares = False  # The present database may be beyond opening.

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, file: Path, **_: Any) -> str:
        if not file.is_file():
            raise CommandError(f"There is no file {file}.")
        replaced = backups.restore(file)
        upgrades.prepare()
        return f"Restored. What it replaced is in {replaced}"
