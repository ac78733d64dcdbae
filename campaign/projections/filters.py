"""Picks events out of the history."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from campaign.projections.search import Search
from campaign.projections.topics import Topic
from campaign.projections.transcript import Transcript
from diseases.engine.game import Game
from diseases.engine.hindsight import Hindsight
from diseases.events.errors import Invalid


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

    def apply(self, game: Game, hindsight: Hindsight, seqs: Iterable[int]) -> Iterator[int]:
        """The cheap tests come first, so that few events are put into words."""
        entries = game.log.entries
        if self.type:
            seqs = (seq for seq in seqs if entries[seq - 1].event.type == self.type)
        if self.author:
            seqs = (seq for seq in seqs if entries[seq - 1].author == self.author)
        if self.status:
            seqs = (seq for seq in seqs if game.status(seq) == self.status)
        if self.character or self.disease:
            seqs = filter(Topic(game, hindsight, self.character, self.disease).includes, seqs)
        if search := Search(self.words):
            transcript = Transcript(game)
            seqs = (seq for seq in seqs if search.matches_folded(transcript.line(seq)))
        return iter(seqs)
