"""What a rule system is handed while it plays one step for one character."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from diseases import durations
from diseases.checks import Check, Judge, Terms, Verdict
from diseases.dice import Dice
from diseases.durations import Duration
from diseases.scenes import Scene
from diseases.sheets import Immunity, Infection, Sheet

S = TypeVar("S", bound=Sheet)
I = TypeVar("I", bound=Infection)  # noqa: E741


class Turn(Struct, gc=False):
    scene: Scene
    now: int
    answer: Callable[[Check], Verdict]
    carer: Any = None  # The carer's sheet, during a diagnosis or treatment.

    def ask(
        self,
        sheet: Sheet,
        kind: str,
        about: Infection | None,
        dice: Dice,
        terms: Terms,
        judge: Judge,
        target: Hashable = None,
        *,
        dc: int | None = None,
        occasion: str | None = None,
    ) -> Any:
        """Call for a check and return its verdict's value.

        With no roll to answer it, the step stops here and is run again from its start when one comes.
        Unless given an `occasion`, the check is named after the event that calls for it.
        """
        seq, roller = self.scene.seq, (self.carer or sheet).id
        check = Check(
            sheet.id, roller, kind, about, dice, terms, judge, target, dc, occasion or str(seq), seq, self.now
        )
        return self.answer(check).value

    def period(self, sheet: Sheet, infection: I, duration: Duration, occasion: str = "") -> tuple[I, int]:
        """When a period that starts now will end, and the infection with any roll for it counted."""
        if duration.dice is None:
            return infection, self.now + duration.seconds
        occasion = occasion or f"{infection.origin}.{infection.periods}"
        seconds = self.ask(sheet, "period", infection, duration.dice, (), _lasts, duration.seconds, occasion=occasion)
        return replace(infection, periods=infection.periods + 1), self.now + seconds

    def recover(self, sheet: S, infection: Infection, occasion: str = "") -> S:
        sheet = sheet.swap(infection, None)
        granted = infection.disease.immunity
        if granted is False:
            return sheet
        until = None if granted is True else self.period(sheet, infection, granted, occasion)[1]
        lasting = [one for one in sheet.immunities if one.holds(self.now)]
        return replace(sheet, immunities=(*lasting, Immunity(infection.disease.id, until, infection.named)))


def _lasts(total: float, _faces: int, unit: int) -> Verdict:
    seconds = max(0, int(total * unit))
    return Verdict(seconds, durations.words(seconds) if seconds else "no time")
