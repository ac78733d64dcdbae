"""What a rule system is handed while it plays one step for one character."""

from collections.abc import Callable, Collection, Hashable

from msgspec import Struct
from msgspec.structs import replace

from diseases.events import Settings, Visibility
from diseases.rules.check_kinds import BONUS, PERIOD, CheckKind
from diseases.rules.checks import Check, Verdict
from diseases.rules.modifiers import Modifier, Term, Terms, stacked, stacked_in_secret
from diseases.rules.scenes import Scene
from diseases.rules.sheets import Immunity, Infection, Sheet
from diseases.values import durations, halves
from diseases.values.dice import Dice, Edge
from diseases.values.durations import Duration

Answer = Callable[[Check], Verdict]


class Period[InfectionT: Infection](Struct, frozen=True, gc=False):
    infection: InfectionT  # With the roll for this period counted, if there was one.
    ends: int


class Harm(Struct, frozen=True, gc=False):
    """Damage. It is only told, since hit points are not kept here."""

    amount: int
    type: str

    def __str__(self) -> str:
        return f"{self.amount} {self.type} damage" if self.type else f"{self.amount} damage"


class Hurt(Struct, frozen=True, gc=False):
    infection: Infection
    harm: Harm


class Turn[SheetT: Sheet = Sheet, SettingsT: Settings = Settings](Struct, gc=False):
    scene: Scene[SettingsT]
    now: int
    answer: Answer
    carer: SheetT | None = None  # During care that has one.
    hurts: list[Hurt] | None = None  # Where damage is noted, if anyone will read of it.

    def ask[TargetT: Hashable, ValueT](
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
        if sheet.modifiers and kind.takes_modifiers and about is not None:
            counting = [one for one in sheet.modifiers if one.holds(self.now) and one.counts_against(about.disease)]
            terms = self._modified(sheet, about, terms, counting, occasion)
            edges = (*edges, *(one.edge for one in counting if one.edge))
        if edges and not dice.is_d20:
            edges = ()
        if about is None and self.scene.event.visibility() is Visibility.NOBODY:
            kind = replace(kind, gm_only=True)  # A prompt would give the event away.
        check = Check(
            sheet.id, roller, kind, about, dice, terms, judge, target, dc, edges, occasion or str(seq), seq, self.now
        )
        return self.answer(check).value  # type: ignore[return-value]  # The verdict came from this judge.

    def _modified(
        self, sheet: SheetT, about: Infection, terms: Terms, modifiers: list[Modifier], occasion: str | None
    ) -> Terms:
        particular: Terms = ()
        for modifier in modifiers:
            bonus = modifier.bonus or 0
            if isinstance(bonus, Dice):
                bonus = self.ask(sheet, BONUS, about, bonus, (), _adds, modifier.name, occasion=occasion)
            term = Term(modifier.name, bonus, modifier.category)
            if modifier.against:
                particular += (term,)
            else:
                terms += (term,)
        return stacked(terms + particular) if about.named else stacked_in_secret(terms, particular)

    def hurt(self, infection: Infection, harm: Harm) -> None:
        if self.hurts is not None:
            self.hurts.append(Hurt(infection, harm))

    def length(self, sheet: SheetT, about: Infection | None, duration: Duration, occasion: str | None = None) -> int:
        """In seconds. The server rolls it if it is dice."""
        if duration.dice is None:
            return duration.seconds
        return self.ask(sheet, PERIOD, about, duration.dice, (), _lasts, duration.seconds, occasion=occasion)

    def period[InfectionT: Infection](
        self, sheet: SheetT, infection: InfectionT, duration: Duration, occasion: str = ""
    ) -> Period[InfectionT]:
        """Start a period now, and have the server roll its length if that is dice."""
        if duration.dice is None:
            return Period(infection, self.now + duration.seconds)
        seconds = self.length(sheet, infection, duration, occasion or f"{infection.origin}.{infection.periods}")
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


def _adds(total: float, _faces: int, name: str) -> Verdict[float]:
    return Verdict(total, f"{halves.signed(total)} from {name}")


def _lasts(total: float, _faces: int, unit: int) -> Verdict[int]:
    seconds = max(0, int(total * unit))
    return Verdict(seconds, durations.words(seconds) if seconds else "no time")
