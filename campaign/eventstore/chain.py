"""The log's rows, each with a hash of its own text and the hash before it."""

from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import NamedTuple

from django.db import connection
from django.db.models import F

from campaign.models import Campaign, Event
from diseases.engine.log import Entry
from diseases.events import records
from diseases.events.formats import FORMAT_VERSION


class Row(NamedTuple):
    seq: int
    action: int
    author: str
    at: str
    version: int
    body: str
    hash: str = ""

    def hash_after(self, previous: str) -> str:
        text = f"{previous}\n{self.seq}\n{self.action}\n{self.author}\n{self.at}\n{self.version}\n{self.body}"
        return sha256(text.encode()).hexdigest()


class Head(NamedTuple):
    """The end of a stretch of the log."""

    seq: int
    hash: str


START = Head(0, "")


def seal(entries: Iterable[Entry], previous: str) -> list[Row]:
    rows = []
    for entry in entries:
        body = records.text_of(records.dump(entry.event))
        row = Row(entry.seq, entry.action, entry.author, entry.at, FORMAT_VERSION, body)
        previous = row.hash_after(previous)
        rows.append(row._replace(hash=previous))
    return rows


def move_head(campaign: Campaign, previous: str, last: Row) -> bool:
    """Unless another writer has moved it, or the campaign has been archived. Say whether it moved."""
    statement = (
        f"UPDATE {Campaign._meta.db_table} SET head = %s, hash = %s WHERE id = %s AND hash = %s AND NOT archived"
    )
    with connection.cursor() as cursor:
        cursor.execute(statement, [last.seq, last.hash, campaign.id, previous])
        return bool(cursor.rowcount)


def insert(campaign: Campaign, rows: Iterable[Row]) -> None:
    # Several times quicker than bulk_create, and an action can be many thousands of rolls.
    columns = ", ".join(map(connection.ops.quote_name, ("campaign_id", *Row._fields)))
    values = ", ".join(["%s"] * (1 + len(Row._fields)))
    with connection.cursor() as cursor:
        statement = f"INSERT INTO {Event._meta.db_table} ({columns}) VALUES ({values})"
        cursor.executemany(statement, [(campaign.id, *row) for row in rows])


def rows_of(campaign: Campaign, after: int = 0) -> Iterator[Row]:
    """Up to the head that the campaign had when it was read, whatever is appended meanwhile."""
    stored = Event.objects.filter(campaign=campaign, seq__gt=after, seq__lte=campaign.head).order_by("seq")
    return map(Row._make, stored.values_list(*Row._fields).iterator(5000))


def first_fault(campaign: Campaign, rows: Iterable[Row], checked: Head = START) -> str | None:
    """Name the first event that is not as it was written. The rows are those that follow what is `checked`."""
    previous = checked.hash
    seq = checked.seq
    rows = iter(rows)
    for seq, row in enumerate(rows, checked.seq + 1):
        if row.seq != seq:
            return f"Event {seq} is missing."
        if row.hash != row.hash_after(previous):
            for later in rows:
                if later.hash == later._replace(seq=seq).hash_after(previous):
                    return f"Event {seq} is out of order: it has been moved to place {later.seq}."
            return f"Event {seq} has been altered."
        previous = row.hash
    if seq < campaign.head:
        return f"Event {seq + 1} is missing."
    if previous != campaign.hash:
        return f"Event {seq} has been altered, or the chain before it rewritten."
    if campaign.events.filter(seq__gt=F("campaign__head")).exists():
        return f"Event {seq + 1} was added from outside Plaguebook."
    return None
