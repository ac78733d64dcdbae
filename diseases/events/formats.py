"""Reads an event that was stored in an older format as today's schema has it.

Stored text is never rewritten, since its hash is over its exact spelling. See docs/architecture.md.
"""

import json
from collections.abc import Callable

from diseases.events import records
from diseases.events.errors import Invalid
from diseases.events.records import Json

# Is handed the name of the campaign's system and any one event, and gives that event in the next format.
Upcaster = Callable[[str, Json], Json]

# The first takes format 1 to format 2, and so on. To change the format, add one.
UPCASTERS: tuple[Upcaster, ...] = ()
FORMAT_VERSION = 1 + len(UPCASTERS)


class NewerFormat(Invalid):
    def __init__(self) -> None:
        super().__init__("a newer Plaguebook wrote this. Upgrade, then try again.")


def upcast(rules: str, version: int, text: str) -> str:
    if version > FORMAT_VERSION:
        raise NewerFormat
    event = json.loads(text)
    for upcaster in UPCASTERS[version - 1 :]:
        event = upcaster(rules, event)
    return records.text_of(event)
