"""The one path for every change: replay onto the current state, append in one transaction, notify."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from hashlib import sha256
from random import Random, SystemRandom
from typing import Annotated, Any, NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.http import Http404
from pydantic import Field

from campaign.live.notices import announce
from campaign.log import cache, chain
from campaign.models import Campaign, Event, Request, Role, Seat
from diseases import admission, events, library
from diseases.actions import Action
from diseases.fields import Id, Name, schema
from diseases.game import Game
from diseases.log import SERVER
from diseases.refusals import Invalid, Pointless
from diseases.systems import SYSTEMS

Play = Callable[[Action], None]
DICE: Random = SystemRandom()
LONGEST_KEY = 200


@schema
class NewCampaign:
    name: Name
    rules: Annotated[Id, Field(examples=list(SYSTEMS))]
    settings: dict[str, Any] | None = None


class Receipt(NamedTuple):
    game: Game
    seqs: range


class RequestId(NamedTuple):
    """Makes a retry or a double tap append once."""

    key: str
    content: str

    @classmethod
    def of(cls, seat: Seat, key: str | None, content: bytes) -> "RequestId | None":
        if not key:
            return None
        if len(key) > LONGEST_KEY:
            raise Invalid(f"An Idempotency-Key has {LONGEST_KEY} characters at most.")
        return cls(sha256(f"{seat.id}/{key}".encode()).hexdigest(), sha256(content).hexdigest())


class _Overtaken(Exception):
    """Another process appended first."""


def act(campaign: Campaign, author: str, play: Play, request: RequestId | None = None) -> Receipt:
    kept = cache.kept(campaign)
    with kept.lock:
        try:
            try:
                # The rules run outside the transaction, since SQLite has one writer for all campaigns.
                receipt, hash_ = _attempt(kept, campaign, author, play, request)
            except _Overtaken:
                with transaction.atomic():
                    locked = Campaign.objects.select_for_update().filter(id=campaign.id).first()
                    if locked is None:
                        raise Http404 from None
                    receipt, hash_ = _attempt(kept, locked, author, play, request)
            kept.advance(receipt.game, hash_)
        finally:
            kept.drop_unstored()
    campaign.head, campaign.hash = receipt.game.head, hash_
    announce(campaign.id)
    return receipt


def _attempt(
    kept: cache.Kept, campaign: Campaign, author: str, play: Play, request: RequestId | None
) -> tuple[Receipt, str]:
    kept.drop_unstored()
    game, previous = kept.current(campaign), kept.latest[1]
    if request and (earlier := Request.objects.filter(campaign=campaign, key=request.key).first()):
        if earlier.content != request.content:
            raise Invalid("That Idempotency-Key was used for a different request. Send a new key.")
        if earlier.action > game.head:
            raise _Overtaken
        return Receipt(game, game.action(earlier.action)), previous
    if campaign.archived:
        raise Pointless("This campaign is archived. The GM can reopen it under Settings.")
    action = _start(game, author)
    play(action)
    rows = chain.seal(action.entries, previous)
    with transaction.atomic():
        unchanged = Campaign.objects.filter(id=campaign.id, hash=previous, archived=False)
        if not unchanged.update(head=rows[-1].seq, hash=rows[-1].hash):
            raise _Overtaken
        chain.insert(campaign, rows)
        if request:
            Request.objects.create(campaign=campaign, key=request.key, content=request.content, action=rows[0].seq)
    return Receipt(action.game, range(rows[0].seq, rows[-1].seq + 1)), rows[-1].hash


@contextmanager
def trial(campaign: Campaign) -> Iterator[Action]:
    """An action to look at and throw away."""
    kept = cache.kept(campaign)
    with kept.lock:
        try:
            yield _start(kept.current(campaign), SERVER)
        finally:
            kept.drop_unstored()


def _start(game: Game, author: str) -> Action:
    return Action(game, author, datetime.now(UTC).isoformat(timespec="seconds"), DICE)


def create(owner: User, new: NewCampaign) -> Campaign:
    admission.check_known("rule system", new.rules, SYSTEMS)
    system = SYSTEMS[new.rules]
    action = _start(Game.start(system), owner.username)
    action.play(events.Campaign(rules=system.name, settings=new.settings or {}), *library.starters(system))
    return adopt(owner, new.name, action.game, chain.seal(action.entries, ""))


def adopt(owner: User, name: str, game: Game, rows: list[chain.Row]) -> Campaign:
    """Store a whole log as a new campaign."""
    with transaction.atomic():
        campaign = Campaign.objects.create(name=name, rules=game.system.name, head=game.head, hash=rows[-1].hash)
        Seat.objects.create(campaign=campaign, role=Role.OWNER, name=owner.username, user=owner)
        chain.insert(campaign, rows)
    cache.kept(campaign).advance(game, campaign.hash)
    return campaign


def amend(campaign: Campaign, **changes: object) -> None:
    """Change what is not part of the story: the name, and whether it is archived."""
    Campaign.objects.filter(id=campaign.id).update(**changes)
    campaign.refresh_from_db()
    announce(campaign.id)


def delete(campaign: Campaign) -> None:
    campaign_id = campaign.id
    with transaction.atomic():
        campaign.delete()  # First, since the triggers let events go only once their campaign has.
        Event.objects.filter(campaign_id=campaign_id).delete()
    cache.forget(campaign_id)
    announce(campaign_id)
