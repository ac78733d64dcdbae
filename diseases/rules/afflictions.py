"""What the d20 games share: one save against exposure, an onset, silent stages, conditions, nights and diagnosis."""

import tomllib
from abc import abstractmethod
from collections.abc import Collection, Sequence
from importlib import resources
from typing import Annotated, ClassVar, Self

from msgspec import Struct
from msgspec.structs import replace
from pydantic import Field

from diseases import events
from diseases.events.errors import nearest
from diseases.rules import diagnoses, nights, sheets
from diseases.rules.check_kinds import DIAGNOSIS
from diseases.rules.modifiers import Terms
from diseases.rules.scenes import Scene
from diseases.rules.system import System
from diseases.rules.turn import Turn
from diseases.values.dice import D20, Edge
from diseases.values.durations import Duration
from diseases.values.fields import MOST_STAGES, Delay, Natural, Period, schema, spelt, worded
from diseases.values.text import upper_first

MOST_CONDITIONS = 20


def read_conditions(system: str) -> dict[str, str]:
    """What each of a game's conditions does, by its name."""
    return tomllib.loads((resources.files("diseases.systems") / f"{system}-conditions.toml").read_text("utf-8"))


def check_condition(name: str, known: Collection[str]) -> None:
    if name not in known:
        close = nearest(name, known)
        advice = f"The nearest is “{close}”" if close else "Anything else goes under the stage's effects"
        raise ValueError(f"there is no condition “{name:.40}”. {advice}")


@schema
class Stage(events.Stage):
    conditions: tuple[str, ...] = ()
    silent: bool = Field(default=False, description="A carrier: nothing shows.")

    def __post_init__(self) -> None:
        if self.silent and self.harms():
            raise ValueError(f"a silent stage shows nothing, so it cannot have {self.harms()[0]}")

    def harms(self) -> list[str]:
        """What the rules do to someone in it, in words."""
        return list(self.conditions)


@schema
class Affliction(events.Disease):
    dc: Natural = Field(title="DC")
    onset: Delay = spelt("0", description="From a failed save to the first stage. 0 is at once.")
    max_duration: Period | None = Field(default=None, title="Maximum duration", description="It then ends by itself.")
    stages: Annotated[tuple[Stage, ...], Field(min_length=1, max_length=MOST_STAGES)]


@schema
class AfflictionExposure(events.Exposure):
    dc: Natural | None = Field(
        default=None,
        title="DC",
        description="A monster's own, if it differs. It holds for the whole course.",
        json_schema_extra=worded(when_empty="the disease’s own"),
    )


@schema
class AfflictionDiagnosis(events.Diagnosis):
    dialog: ClassVar[events.Dialog] = replace(
        events.Diagnosis.dialog, hint="A Medicine check, which names each illness that has shown and whose DC it meets."
    )
    needs: ClassVar[str] = "A diagnosis needs a carer who is fit to make it."


class Infection(sheets.Infection, frozen=True, kw_only=True):
    disease: Affliction
    own_dc: int | None = None  # From the exposure.
    timer: int | None = None  # When its onset ends, or its next save falls.
    ends: int | None = None  # By its maximum duration.

    @property
    def dc(self) -> int:
        return self.disease.dc if self.own_dc is None else self.own_dc

    def postponed(self, seconds: int) -> Self:
        return replace(self, timer=later(self.timer, seconds), ends=later(self.ends, seconds))


class Sheet[InfectionT: Infection = Infection](sheets.Sheet[InfectionT], frozen=True, kw_only=True):
    slept: int | None = None  # When their last night ended, so that it is played once.

    def gist(self, now: int) -> Self:
        return replace(super().gist(now), slept=now if self.slept == now else None)


class Footing(Struct, frozen=True, gc=False):
    """What helps and hinders one character's check."""

    terms: Terms
    edges: tuple[Edge, ...] = ()


def later(moment: int | None, seconds: int) -> int | None:
    return None if moment is None else moment + seconds


def earlier(one: int | None, other: int | None) -> int | None:
    return other if one is None or (other is not None and other < one) else one


def exposure_dc(scene: Scene) -> int | None:
    """The one that the exposure which is being played gives, if it gives one."""
    event = scene.event
    return event.dc if isinstance(event, AfflictionExposure) else None


class AfflictionSystem[SheetT: Sheet, InfectionT: Infection, AfflictionT: Affliction, SettingsT: events.Settings](
    System[SheetT, InfectionT, AfflictionT, SettingsT]
):
    counts_nights = True

    @abstractmethod
    def sleep(self, sheet: SheetT, now: int) -> SheetT:
        """What a night does for them."""

    @abstractmethod
    def advance(self, sheet: SheetT, turn: Turn[SheetT, SettingsT]) -> SheetT:
        """Play the one thing that an infection of theirs has due at `turn.now`."""

    @abstractmethod
    def medicine(self, carer: SheetT, settings: SettingsT) -> Footing:
        """For their Medicine check."""

    @abstractmethod
    def treatment(self, patient: SheetT, infection: InfectionT, carer: str) -> events.Care | None:
        """The treatment that is worth trying on an illness now, going only by what players know of it."""

    @abstractmethod
    def interval(self, infection: InfectionT) -> Duration | None:
        """How long its present timer was set for, if it has one."""

    def tick(self, sheet: SheetT, turn: Turn[SheetT, SettingsT]) -> SheetT:
        if sheet.slept != turn.now and nights.ends_a_night(sheet.id, turn.scene, turn.now):
            return self.sleep(replace(sheet, slept=turn.now), turn.now)
        return self.advance(sheet, turn)

    def incubate(self, sheet: SheetT, dose: InfectionT, turn: Turn[SheetT, SettingsT]) -> SheetT:
        """Give them an infection whose save they have failed."""
        onset = turn.period(sheet, dose, dose.disease.onset)
        sheet = sheet.catch(replace(onset.infection, own_dc=exposure_dc(turn.scene), timer=onset.ends))
        return self.advance(sheet, turn) if onset.ends == turn.now else sheet

    def take_hold(self, sheet: SheetT, infection: InfectionT, turn: Turn[SheetT, SettingsT]) -> InfectionT:
        """Start what runs from its first stage."""
        if infection.disease.max_duration is None:
            return infection
        period = turn.period(sheet, infection, infection.disease.max_duration)
        return replace(period.infection, ends=period.ends)

    def diagnose(self, sheet: SheetT, carer: SheetT, turn: Turn[SheetT, SettingsT]) -> SheetT:
        signs = tuple(diagnoses.Sign(one.disease.id, one.disease.name, one.dc) for one in sheet.seen_infections())
        footing = self.medicine(carer, turn.scene.settings)
        for disease in turn.ask(
            sheet, DIAGNOSIS, None, D20, footing.terms, diagnoses.judge, signs, edges=footing.edges
        ):
            sheet = sheet.brought_to_light(disease)
        return sheet

    def postpone(self, sheet: SheetT, seconds: int) -> SheetT:
        return replace(sheet, infections=tuple(one.postponed(seconds) for one in sheet.infections))

    def stages(self, disease: AfflictionT) -> Sequence[Stage]:
        return disease.stages

    def symptoms(self, infection: InfectionT) -> str:
        if not infection.stage:
            return ""
        stage = infection.disease.stages[infection.stage - 1]
        harms = f"{upper_first(', '.join(stage.harms()))}." if stage.harms() else ""
        return f"{stage.effects}\n{harms}".strip() or ("No ill effect." if stage.silent else "")

    def shows(self, infection: InfectionT) -> bool:
        stage = infection.disease.stages[infection.stage - 1] if infection.stage else None
        return stage is not None and (stage.fatal or not stage.silent)

    def next_check(self, infection: InfectionT) -> int | None:
        return infection.timer

    def tells_next_check(self, infection: InfectionT, *, to_players: bool) -> bool:
        interval = self.interval(infection)
        is_rolled = interval is not None and interval.dice is not None
        return not (to_players and (is_rolled or not infection.stage))

    def beat(self, infection: InfectionT) -> int:
        interval = self.interval(infection) or infection.disease.max_duration
        return interval.seconds if interval else super().beat(infection)

    def useful_care(self, patient: SheetT, carer: str) -> Sequence[events.Care]:
        seen: Sequence[InfectionT] = patient.seen_infections()  # type: ignore[assignment]  # They are this system's.
        examination = [] if all(one.named for one in seen) else [AfflictionDiagnosis(character=patient.id, carer=carer)]
        return [*examination, *filter(None, (self.treatment(patient, one, carer) for one in seen))]

    def care_skill(self, carer: SheetT) -> float:
        return carer.score("medicine")
