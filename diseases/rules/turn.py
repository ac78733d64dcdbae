"""What a rule system is handed while it plays one step for one character."""

from collections.abc import Callable, Collection, Hashable
from typing import Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from diseases.events import Visibility
from diseases.rules.check_kinds import PERIOD, CheckKind
from diseases.rules.checks import Check, Terms, Verdict
from diseases.rules.scenes import Scene, SettingsT
from diseases.rules.sheets import Immunity, Infection, InfectionT, SheetT
from diseases.values import durations
from diseases.values.dice import Dice, Edge
from diseases.values.durations import Duration

TargetT = TypeVar("TargetT", bound=Hashable)
ValueT = TypeVar("ValueT")
Answer = Callable[[Check], Verdict]


class Period(Struct, Generic[InfectionT], frozen=True, gc=False):
    infection: InfectionT  # With the roll for this period counted, if there was one.
    ends: int


class Turn(Struct, Generic[SheetT, SettingsT], gc=False):
    scene: Scene[SettingsT]
    now: int
    answer: Answer
    carer: SheetT | None = None  # During care that has one.

    def ask(
        self,
        sheet: SheetT,
        kind: CheckKind,
        about: Infection | None,
        dice: Dice,
        terms: Terms,
        judge: Callable[[float, int, TargetT], Verdict[ValueT]],
        target: TargetT,
        *,
        dc: int | None = None,
        edges: Collection[Edge] = (),
        occasion: str | None = None,
    ) -> ValueT:
        """Call for a check and return its verdict's value.

        With no roll to answer it, the step stops here and is run again from its start when one comes.

        `judge` is handed the total, the sum of the faces alone, and `target`. `edges` has one entry for each source
        of advantage or disadvantage, and counts on a d20. A check is named after the event that calls for it, unless
        it is given an `occasion`. Replay numbers checks that would share a name, so each one gets its own roll.
        """
        seq = self.scene.seq
        roller = (self.carer or sheet).id
        if edges and not dice.is_d20:
            edges = ()
        if about is None and self.scene.event.visibility() is Visibility.NOBODY:
            kind = replace(kind, gm_only=True)  # A prompt would give the event away.
        check = Check(
            sheet.id, roller, kind, about, dice, terms, judge, target, dc, edges, occasion or str(seq), seq, self.now
        )
        return self.answer(check).value  # type: ignore[return-value]  # The verdict came from this judge.

    def period(
        self, sheet: SheetT, infection: InfectionT, duration: Duration, occasion: str = ""
    ) -> Period[InfectionT]:
        """Start a period now, and have the server roll its length if that is dice."""
        if duration.dice is None:
            return Period(infection, self.now + duration.seconds)
        occasion = occasion or f"{infection.origin}.{infection.periods}"
        seconds = self.ask(sheet, PERIOD, infection, duration.dice, (), _lasts, duration.seconds, occasion=occasion)
        return Period(replace(infection, periods=infection.periods + 1), self.now + seconds)

    def recover(self, sheet: SheetT, infection: Infection, occasion: str = "") -> SheetT:
        """End an infection, and grant whatever immunity its disease gives."""
        sheet = sheet.swap(infection, None)
        granted = infection.disease.immunity
        if granted is False:
            return sheet
        until = None if granted is True else self.period(sheet, infection, granted, occasion).ends
        lasting = [one for one in sheet.immunities if one.holds(self.now)]
        return replace(sheet, immunities=(*lasting, Immunity(infection.disease.id, until, infection.named)))


def _lasts(total: float, _faces: int, unit: int) -> Verdict[int]:
    seconds = max(0, int(total * unit))
    return Verdict(seconds, durations.words(seconds) if seconds else "no time")
