"""What replay saw on its way: what each event and roll meant, and what came of it.

It lives beside the state, not in it.
"""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace
from rpds import List

from diseases.engine.ledger import Ledger
from diseases.engine.outcomes import Outcome
from diseases.rules.checks import Result
from diseases.rules.scenes import Scene

_NOTHING_YET: "List[Outcome]" = List()


class Journal(Struct):
    """Only the replay that made a copy writes to it. Once it is in a checkpoint, it is only read."""

    meanings: Ledger[Scene | Result] = Ledger()
    outcomes: Ledger[tuple[Outcome, ...]] = Ledger()  # Those worth a sentence, by their cause.
    courses: dict[str, "List[Outcome]"] = {}  # All outcomes, by character, from the last in the story to the first.
    seen_rolls: dict[str, int] = {}  # By character: how many checks that players know of were answered.
    plans: Ledger[int] = Ledger()  # For each `continue` and `halt`: the plan that it was about.
    renamed: frozenset[str] = frozenset()  # The diseases that have had more than one name.

    def copy(self) -> "Journal":
        return replace(
            self,
            meanings=self.meanings.copy(),
            outcomes=self.outcomes.copy(),
            plans=self.plans.copy(),
            courses=dict(self.courses),
            seen_rolls=dict(self.seen_rolls),
        )

    def mark_unused(self, scene: Scene) -> None:
        self.meanings.put(scene.seq, replace(scene, unused=True))

    def next_step(self, who: str) -> int:
        return len(self.courses.get(who, ()))

    def record(self, outcomes: Iterable[Outcome]) -> None:
        courses = self.courses
        for outcome in outcomes:
            courses[outcome.character] = courses.get(outcome.character, _NOTHING_YET).push_front(outcome)
            if outcome.kind != "other":
                self.outcomes.put(outcome.cause, (self.outcomes.get(outcome.cause) or ()) + (outcome,))
