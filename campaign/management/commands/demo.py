from argparse import ArgumentParser
from typing import Any

from campaign.imports import demo
from campaign.management.base import PlaguebookCommand, owner
from campaign.web.links import command


class Command(PlaguebookCommand):
    help = "Add a campaign in mid-outbreak for each rule system."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--gm", help="whose they become, if there is more than one GM")

    def handle(self, gm: str | None, **_: Any) -> str:
        user = owner(gm)
        made = "".join(f"{campaign.id}  {campaign.name}\n" for campaign in demo.create_all(user))
        return f"{made}They belong to {user.username}. Run `{command('serve')}` to play them."
