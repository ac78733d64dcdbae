from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.db.models import Q

from campaign.eventstore import transfer
from campaign.management.base import PlaguebookCommand, progress
from campaign.models import Campaign


class Command(PlaguebookCommand):
    help = "Write a campaign, secrets and all, to a JSON Lines file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("campaign", help="its name or id")
        parser.add_argument("file", type=Path, help="a file that does not exist yet")

    def handle(self, campaign: str, file: Path, **_: Any) -> str:
        matches = list(Campaign.objects.filter(Q(id=campaign) | Q(name__iexact=campaign)))
        if len(matches) != 1:
            choices = "".join(f"\n  {one.id}  {one.name}" for one in matches or Campaign.objects.all())
            raise CommandError(f"{len(matches)} campaigns match “{campaign}”. Give one of these ids:{choices}")
        (chosen,) = matches
        file.touch(mode=0o600, exist_ok=False)
        try:
            with file.open("w", encoding="utf-8", newline="") as out:
                out.writelines(progress(transfer.export(chosen), chosen.name, chosen.head))
        except BaseException:
            file.unlink()  # Half an export would pass for a whole one until it was needed.
            raise
        return f"Wrote {chosen.head:,} events to {file}, head {chosen.hash}"
