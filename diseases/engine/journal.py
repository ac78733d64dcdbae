"""What replay saw on its way: what each event and roll meant, and what came of it.

It lives beside the state, not in it.
"""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace
from rpds import List

from diseases.engine import outcomes
from diseases.engine.ledger import Ledger
from diseases.engine.outcomes import Move, Outcome
from diseases.rules.checks import Result
from diseases.rules.scenes import Scene


class Step(Struct, gc=False, eq=False):
    """Few pages read far back, so a move is turned into outcomes only when someone asks for them."""

    told: Move | tuple[Outcome, ...]

    def outcomes(self) -> tuple[Outcome, ...]:
        told = self.told  # Read once, since another thread may be asking too.
        if isinstance(told, Move):
            told = self.told = outcomes.of_move(told)
        return told


def are_alike(steps: Sequence[Step], others: Sequence[Step]) -> bool:
    """Whether two replays plainly came to the same. False means only that their outcomes must be compared."""
    if len(steps) != len(others):
        return False
    for step, other in zip(steps, others, strict=True):
        one, two = step.told, other.told
        if isinstance(one, Move) and isinstance(two, Move):
            if one.start != two.start or one.end != two.end or one.hurts != two.hurts:
                return False
        elif one is not two:
            return False
    return True


_NOTHING_YET: List[Step] = List()


class Journal(Struct):
    """Only the replay that made a copy writes to it. Once it is in a checkpoint, it is only read."""

    meanings: Ledger[Scene | Result] = Ledger()
    caused: Ledger[tuple[Step, ...]] = Ledger()  # By the roll or event that they are put down to.
    steps: dict[str, List[Step]] = {}  # By character, from the last in the story to the first.
    seen_rolls: dict[str, int] = {}  # By character: how many checks that players know of were answered.
    plans: Ledger[int] = Ledger()  # For each `continue` and `halt`: the plan that it was about.
    renamed: frozenset[str] = frozenset()  # The diseases that have had more than one name.

    def copy(self) -> Journal:
        return replace(
            self,
            meanings=self.meanings.copy(),
            caused=self.caused.copy(),
            plans=self.plans.copy(),
            steps=dict(self.steps),
            seen_rolls=dict(self.seen_rolls),
        )

    # Writing

    def mark_unused(self, scene: Scene) -> None:
        self.meanings.put(scene.seq, replace(scene, unused=True))

    def record(self, who: str, cause: int, step: Step) -> None:
        self.steps[who] = self.steps.get(who, _NOTHING_YET).push_front(step)
        self.caused.put(cause, (*(self.caused.get(cause) or ()), step))

    def next_step(self, who: str) -> int:
        return len(self.steps.get(who, ()))

    # Reading

    @property
    def length(self) -> int:
        """In steps. While a game only plays on, there is no new outcome unless this grows."""
        return sum(map(len, self.steps.values()))

    def course(self, who: str) -> Iterator[Outcome]:
        """All of a character's outcomes, from the last in the story to the first."""
        for step in self.steps.get(who, ()):
            yield from reversed(step.outcomes())

    def everything(self) -> Iterator[Outcome]:
        for who in self.steps:
            yield from self.course(who)

    def outcomes_of(self, seq: int) -> list[Outcome]:
        """What an event or roll did that is worth a sentence."""
        return _worth_telling(self.caused.get(seq) or ())

    def outcomes_within(self, seqs: range) -> list[Outcome]:
        return _worth_telling(step for steps in self.caused.within(seqs).values() for step in steps)


def _worth_telling(steps: Iterable[Step]) -> list[Outcome]:
    return [outcome for step in steps for outcome in step.outcomes() if outcome.kind != "other"]
