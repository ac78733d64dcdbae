"""A campaign as JSON Lines: a header, then one line for each event. See docs/history.md for the format."""

import json
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from typing import Annotated, Any, Literal

from django.contrib.auth.models import User
from pydantic import Field

from campaign.log import chain, store
from campaign.log.chain import FORMAT_VERSION, Row
from campaign.models import Campaign
from diseases import admission, vocabulary
from diseases.fields import Id, Line, Name, Seq, schema
from diseases.game import Game
from diseases.log import Entry
from diseases.refusals import Invalid
from diseases.systems import SYSTEMS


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
    version: int
    event: dict[str, Any]
    hash: str


def export(campaign: Campaign) -> Iterator[str]:
    return lines(campaign.name, campaign.rules, campaign.head, campaign.hash, chain.rows_of(campaign))


def lines(name: str, rules: str, events: int, head: str, rows: Iterable[Row]) -> Iterator[str]:
    header = Header(format="plaguebook", version=FORMAT_VERSION, name=name, rules=rules, events=events, head=head)
    yield vocabulary.text_of(vocabulary.dump(header)) + "\n"
    for row in rows:
        author, at = vocabulary.text_of(row.author), vocabulary.text_of(row.at)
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
    return store.adopt(owner, header.name, game.at(len(rows)), rows)


def _header(line: bytes) -> Header:
    try:
        fields = json.loads(line)
        is_ours, is_newer = fields["format"] == "plaguebook", fields["version"] > FORMAT_VERSION
    except (ValueError, KeyError, TypeError, RecursionError):
        is_ours = is_newer = False
    if not is_ours:
        raise Invalid("this is not the header of a Plaguebook export.")
    if is_newer:
        raise Invalid(_NEWER)
    header = vocabulary.parse_as(Header, line)
    admission.check_known("rule system", header.rules, SYSTEMS)
    return header


def _append(game: Game, previous: Row | None, line: bytes) -> Row:
    given, log = vocabulary.parse_as(EventLine, line), game.log
    if given.version != FORMAT_VERSION:
        raise Invalid(_NEWER)
    row = Row(
        given.seq, given.action, given.author, given.at, given.version, vocabulary.text_of(given.event), given.hash
    )
    if row.seq != len(log) + 1:
        raise Invalid(f"event {len(log) + 1} should come here, not event {row.seq}.")
    if row.hash != row.hash_after(previous.hash if previous else ""):
        raise Invalid(f"event {row.seq} does not match its hash, so it has been altered.")
    if row.action not in (row.seq, previous and previous.action):
        raise Invalid("action: this must be the event's own seq, or the action of the event before.")
    try:
        in_utc = datetime.fromisoformat(row.at).utcoffset() == timedelta()
    except ValueError:
        in_utc = False
    if not in_utc:
        raise Invalid("at: this is not a date and time in UTC.")
    event = game.system.vocabulary.reread(row.body)
    admission.check_references(log, len(log), event)
    if row.seq == 1 and getattr(event, "rules", None) != game.system.name:
        raise Invalid("the first event names other rules than the header does.")
    log.extend([Entry(row.seq, row.action, row.author, row.at, event)])
    return row


_NEWER = "a newer Plaguebook wrote this file. Upgrade, then import it."
