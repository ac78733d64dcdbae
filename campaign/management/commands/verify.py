from typing import Any

from django.core.management import CommandError

from campaign.eventstore import chain
from campaign.management.base import PlaguebookCommand, progress
from campaign.models import Campaign


class Command(PlaguebookCommand):
    help = "Check every campaign's log, and name the first event that was altered, removed or moved."

    def handle(self, **_: Any) -> None:
        campaigns = list(Campaign.objects.order_by("created"))
        faults = 0
        for campaign in campaigns:
            fault = chain.first_fault(campaign, progress(chain.rows_of(campaign), campaign.name, campaign.head))
            faults += fault is not None
            finding = fault or f"{campaign.head:,} events intact, head {campaign.hash}"
            self.stdout.write(f"{campaign.id}  {campaign.name}: {finding}")
        if faults:
            raise CommandError(f"{faults} of {len(campaigns)} logs are not as they were written.")
        if not campaigns:
            self.stdout.write("There are no campaigns yet.")
