"""Cases as a tree of who infected whom. A tree too large for one page is cut, and each cut leads to the rest."""

from collections import defaultdict, deque
from collections.abc import Sequence

from msgspec import Struct

from campaign.projections.cases import Case
from diseases.rules.sheets import InfectionId

MOST_SHOWN = 1000
DEEPEST = 20


class Branch(Struct):
    case: Case
    infected: int  # How many caught it from them.
    followed: int  # Those, and all who caught it through them.
    branches: list[Branch] = []  # Empty, too, if the tree is cut here.


class CaseTree:
    def __init__(self, oldest_first: Sequence[Case]) -> None:
        self._by_id = {case.id: case for case in oldest_first}
        self._children: dict[InfectionId | None, list[Case]] = defaultdict(list)
        for case in oldest_first:
            self._children[self._parent(case)].append(case)
        self._followed: dict[InfectionId | None, int] = defaultdict(int)
        for case in reversed(oldest_first):
            self._followed[self._parent(case)] += 1 + self._followed[case.id]

    def _parent(self, case: Case) -> InfectionId | None:
        """A case that was caught from someone outside the tree is one of its roots."""
        return case.caught_from if case.caught_from in self._by_id else None

    def find(self, key: InfectionId | None) -> Case | None:
        return self._by_id.get(key) if key else None

    def caught_from(self, source: Case | None) -> list[Case]:
        """Given none: the first cases."""
        return self._children[source.id if source else None]

    def leaf(self, case: Case) -> Branch:
        return Branch(case, len(self._children[case.id]), self._followed[case.id])

    def grow(self, roots: Sequence[Case]) -> list[Branch]:
        """A generation at a time, for as long as there is room."""
        grown = [self.leaf(case) for case in roots]
        room = MOST_SHOWN - len(grown)
        generation = deque(grown)
        for _ in range(DEEPEST):
            for _ in range(len(generation)):
                branch = generation.popleft()
                if branch.infected <= room:
                    room -= branch.infected
                    branch.branches = [self.leaf(case) for case in self._children[branch.case.id]]
                    generation += branch.branches
        return grown
