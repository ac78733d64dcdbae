"""Picks events out of the history."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from campaign.projections import sentences
from diseases import events
from diseases.engine.game import Game
from diseases.events.errors import Invalid
from diseases.rules.checks import CheckName
from diseases.values.text import unaccented


class Filter(Struct, frozen=True, kw_only=True):
    character: str = ""
    disease: str = ""
    type: str = ""
    author: str = ""
    status: str = ""
    words: str = ""
    action: int | None = None  # Only what came with this event.

    def __bool__(self) -> bool:
        return self != Filter()

    def span(self, game: Game) -> range:
        """The seqs among which to look."""
        if not self.action:
            return range(1, game.head + 1)
        if self.action > game.head:
            raise Invalid(f"action: there is no event {self.action}.")
        return game.action(self.action)

    def apply(self, game: Game, seqs: Iterable[int]) -> Iterator[int]:
        """The cheap tests come first, so that few events are put into words."""
        entries = game.log.entries
        if self.type:
            seqs = (seq for seq in seqs if entries[seq - 1].event.type == self.type)
        if self.author:
            seqs = (seq for seq in seqs if entries[seq - 1].author == self.author)
        if self.character:
            seqs = (seq for seq in seqs if self.character in _subject(game, seq).subjects())
        if self.disease:
            seqs = (seq for seq in seqs if self.disease == _disease(_subject(game, seq)))
        if self.status:
            seqs = (seq for seq in seqs if game.status(seq) == self.status)
        if words := unaccented(self.words).split():
            seqs = (seq for seq in seqs if _says(game, seq, words))
        return iter(seqs)


def _subject(game: Game, seq: int) -> events.Event:
    """A repair is about whatever its target is about."""
    event = game.story.event(seq)
    while isinstance(event, events.Repair):
        event = game.story.event(event.event)
    return event


def _disease(event: events.Event) -> str | None:
    if isinstance(event, events.LoggedRoll):
        return CheckName.parse(event.answers).disease
    return event.id if isinstance(event, events.Disease) else event.main_disease()


def _says(game: Game, seq: int, words: list[str]) -> bool:
    text = " ".join([sentences.sentence(game, seq), sentences.reason(game, seq), *sentences.effects(game, seq)])
    folded = text.lower() if text.isascii() else unaccented(text)
    return all(word in folded for word in words)
