"""A campaign as JSON Lines: a header, then one line for each event. See docs/history.md for the format."""

import json
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from typing import Annotated, Literal

from django.contrib.auth.models import User
from django.db import transaction
from pydantic import Field

from campaign.eventstore import campaigns, chain, upgrades
from campaign.eventstore.chain import Row
from campaign.models import Campaign
from diseases import events
from diseases.engine import validation
from diseases.engine.game import Game
from diseases.engine.log import Entry
from diseases.events import records
from diseases.events.errors import Invalid, check_known
from diseases.events.formats import FORMAT_VERSION, NewerFormat
from diseases.systems import SYSTEMS
from diseases.values.fields import Id, Line, Name, Positive, Seq, schema


@schema
class Header:
    format: Literal["plaguebook"]
    version: int
    name: Name
    rules: Id
    events: Seq
    head: str


@schema
class EventLine:
    seq: Seq
    action: Seq
    author: Line
    at: Annotated[str, Field(max_length=40)]
    version: Positive
    event: dict[str, object]
    hash: str


def export(campaign: Campaign) -> Iterator[str]:
    return lines(campaign.name, campaign.rules, campaign.head, campaign.hash, chain.rows_of(campaign))


def lines(name: str, rules: str, count: int, head: str, rows: Iterable[Row]) -> Iterator[str]:
    header = Header(format="plaguebook", version=FORMAT_VERSION, name=name, rules=rules, events=count, head=head)
    yield records.text_of(records.dump(header)) + "\n"
    for row in rows:
        author = records.text_of(row.author)
        at = records.text_of(row.at)
        yield (
            f'{{"seq":{row.seq},"action":{row.action},"author":{author},"at":{at},'
            f'"version":{row.version},"event":{row.body},"hash":"{row.hash}"}}\n'
        )


def import_(owner: User, lines: Iterable[bytes]) -> Campaign:
    """Read a whole export, and store it as a new campaign only if every line is sound."""
    numbered = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    number, first = next(numbered, (1, b""))
    rows: list[Row] = []
    try:
        header = _header(first.removeprefix(b"\xef\xbb\xbf"))
        game = Game.start(SYSTEMS[header.rules])
        for number, line in numbered:  # noqa: B007 (the number names the line in a refusal)
            rows.append(_append(game, rows[-1] if rows else None, line))
    except Invalid as error:
        raise Invalid(f"Line {number}: {error} Nothing was imported.") from None
    if len(rows) != header.events or rows[-1].hash != header.head:
        raise Invalid(
            f"Line {number}: the file ends after {len(rows):,} events, without the head that its header gives "
            f"for {header.events:,}. Nothing was imported."
        )
    with transaction.atomic():
        campaign = campaigns.adopt(owner, header.name, game.at(len(rows)), rows)
        upgrades.move_to_newest_revision(campaign)
    return campaign


def _header(line: bytes) -> Header:
    try:
        fields = json.loads(line)
        is_ours = fields["format"] == "plaguebook"
        is_newer = fields["version"] > FORMAT_VERSION
    except ValueError, KeyError, TypeError, RecursionError:
        is_ours = is_newer = False
    if not is_ours:
        raise Invalid("this is not the header of a Plaguebook export.")
    if is_newer:
        raise NewerFormat
    header = records.parse(Header, line)
    check_known("rule system", header.rules, SYSTEMS)
    return header


def _append(game: Game, previous: Row | None, line: bytes) -> Row:
    given = records.parse(EventLine, line)
    if given.version > FORMAT_VERSION:
        raise NewerFormat
    row = Row(given.seq, given.action, given.author, given.at, given.version, records.text_of(given.event), given.hash)
    _check_row(row, previous)
    event = game.system.codec.reread(row.body, row.version)
    validation.check_references(game.log, len(game.log), event)
    if isinstance(event, events.Campaign) and event.rules != game.system.name:
        raise Invalid("the first event names other rules than the header does.")
    game.log.extend([Entry(row.seq, row.action, row.author, row.at, event)])
    return row


def _check_row(row: Row, previous: Row | None) -> None:
    expected = previous.seq + 1 if previous else 1
    if row.seq != expected:
        raise Invalid(f"event {expected} should come here, not event {row.seq}.")
    if row.hash != row.hash_after(previous.hash if previous else ""):
        raise Invalid(f"event {row.seq} does not match its hash, so it has been altered.")
    if row.action not in (row.seq, previous and previous.action):
        raise Invalid("action: this must be the event's own seq, or the action of the event before.")
    if not _is_in_utc(row.at):
        raise Invalid("at: this is not a date and time in UTC.")


def _is_in_utc(text: str) -> bool:
    try:
        return datetime.fromisoformat(text).utcoffset() == timedelta()
    except ValueError:
        return False
