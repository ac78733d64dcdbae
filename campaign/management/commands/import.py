from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from campaign.eventstore import transfer
from campaign.management.base import PlaguebookCommand, owner, progress


class Command(PlaguebookCommand):
    help = "Read an exported campaign in as a new one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--gm", help="whose it becomes, if there is more than one GM")

    def handle(self, file: Path, gm: str | None, **_: Any) -> str:
        with file.open("rb") as lines:
            campaign = transfer.import_(owner(gm), progress(lines, file.name))
        return f"{campaign.id}  {campaign.name}: {campaign.head:,} events imported, head {campaign.hash}"
