"""The one path for every change: replay onto the current state, append in one transaction, notify."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from hashlib import sha256
from random import Random, SystemRandom

from django.db import transaction
from django.http import Http404
from msgspec import Struct

from campaign.eventstore import cache, chain
from campaign.eventstore.cache import CachedCampaign
from campaign.eventstore.notices import announce
from campaign.models import Campaign, Request, Seat
from diseases.engine.actions import Action
from diseases.engine.draft import Linked
from diseases.engine.game import Game
from diseases.engine.log import SERVER
from diseases.events.errors import Invalid, Pointless

Play = Callable[[Action], None]
DICE: Random = SystemRandom()
LONGEST_KEY = 200


class Receipt(Struct, frozen=True):
    game: Game
    hash: str  # Of the game's last event.
    seqs: range  # What the action appended.


class RequestId(Struct, frozen=True):
    """Makes a retry or a double tap append once."""

    key: str
    content: str

    @classmethod
    def of(cls, seat: Seat, key: str | None, content: bytes) -> RequestId | None:
        if not key:
            return None
        if len(key) > LONGEST_KEY:
            raise Invalid(f"An Idempotency-Key has {LONGEST_KEY} characters at most.")
        return cls(sha256(f"{seat.id}/{key}".encode()).hexdigest(), sha256(content).hexdigest())


class _Overtaken(Exception):
    """Another process appended first."""


def act(campaign: Campaign, author: str, play: Play, request: RequestId | None = None) -> Receipt:
    cached = cache.cached(campaign)
    with cached.writing():
        try:
            # The rules run outside the transaction, since SQLite has one writer for all campaigns.
            receipt = _attempt(cached, campaign, author, play, request)
        except _Overtaken:
            with transaction.atomic():
                receipt = _attempt(cached, _locked(campaign), author, play, request)
        cached.advance(receipt.game, receipt.hash)
    campaign.head = receipt.game.head
    campaign.hash = receipt.hash
    announce(campaign.id)
    # Pages will ask for these, and a step holds far less memory once its outcomes are worked out.
    receipt.game.journal.outcomes_within(receipt.seqs)
    return receipt


@contextmanager
def trial(campaign: Campaign) -> Iterator[Action]:
    """An action to look at and throw away."""
    cached = cache.cached(campaign)
    with cached.writing():
        yield new_action(cached.current(campaign), SERVER, campaign.linked_characters)


def new_action(game: Game, author: str, linked: Linked = tuple) -> Action:
    return Action(game, author, now(), DICE, linked)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def _locked(campaign: Campaign) -> Campaign:
    locked = Campaign.objects.select_for_update().filter(id=campaign.id).first()
    if locked is None:
        raise Http404
    return locked


def _attempt(cached: CachedCampaign, campaign: Campaign, author: str, play: Play, request: RequestId | None) -> Receipt:
    cached.drop_unstored()
    game = cached.current(campaign)
    previous = cached.latest.hash
    if request and (earlier := _done_before(campaign, game, request)):
        return Receipt(game, previous, earlier)
    if campaign.archived:
        raise Pointless("This campaign is archived. The GM can reopen it under Settings.")
    action = new_action(game, author, campaign.linked_characters)
    play(action)
    rows = chain.seal(action.entries, previous)
    first = rows[0]
    last = rows[-1]
    with transaction.atomic():
        if not chain.move_head(campaign, previous, last):
            raise _Overtaken
        chain.insert(campaign, rows)
        if request:
            Request.objects.create(campaign=campaign, key=request.key, content=request.content, action=first.seq)
    return Receipt(action.game, last.hash, range(first.seq, last.seq + 1))


def _done_before(campaign: Campaign, game: Game, request: RequestId) -> range | None:
    """What the same request appended, if it has been sent before."""
    earlier = Request.objects.filter(campaign=campaign, key=request.key).first()
    if earlier is None:
        return None
    if earlier.content != request.content:
        raise Invalid("That Idempotency-Key was used for a different request. Send a new key.")
    if earlier.action > game.head:
        raise _Overtaken
    return game.action(earlier.action)
