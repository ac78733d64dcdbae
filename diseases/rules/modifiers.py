"""What is added to a roll, and how the modifiers on a sheet add up."""

from collections.abc import Iterable

from msgspec import Struct

from diseases import events
from diseases.values.dice import Dice, Edge


class Term(Struct, frozen=True, gc=False, omit_defaults=True):
    """One of the things that are added to the dice."""

    label: str
    value: float
    category: str = ""  # Of those that share one, only the best bonus and the worst penalty count.
    secret: bool = False  # It would tell a player what sort of thing their unknown illness is.


Terms = tuple[Term, ...]


class Modifier(Struct, frozen=True, kw_only=True, gc=False):
    """As a sheet holds it."""

    name: str
    gives: str  # In words.
    bonus: float | Dice | None
    edge: Edge | None
    category: str
    against: str  # The one kind of affliction against which it counts, if it has one.
    until: int | None

    @classmethod
    def given_by(cls, event: events.Modifier, until: int | None) -> Modifier:
        return cls(
            name=event.name,
            gives=" ".join(event.gives()),
            bonus=event.bonus,
            edge=getattr(event, "edge", None),
            category=getattr(event, "category", None) or "",
            against=getattr(event, "against", None) or "",
            until=until,
        )

    def holds(self, now: int) -> bool:
        return self.until is None or now <= self.until

    def counts_against(self, disease: events.Disease) -> bool:
        return self.against in ("", getattr(disease, "kind", ""))


def stacked(terms: Iterable[Term]) -> Terms:
    """Those that count. Of equals, the first does."""
    counted: dict[object, Term] = {}
    for number, term in enumerate(terms):
        rivalry = (term.category, term.value > 0) if term.category else number
        if rivalry not in counted or abs(term.value) > abs(counted[rivalry].value):
            counted[rivalry] = term
    return tuple(counted.values())


def added_up(terms: Iterable[Term]) -> float:
    added: float = 0
    for term in terms:
        added += term.value
    return added


def stacked_in_secret(general: Terms, particular: Terms) -> Terms:
    """The same sum as `stacked`, with all that the particular ones add as one secret term."""
    shown = stacked(general)
    added = added_up(stacked(general + particular)) - added_up(shown)
    label = " and ".join(term.label for term in particular)
    return (*shown, Term(label, added, secret=True)) if added else shown
