"""Staged: after its onset a disease climbs or falls a ladder of stages, by saves with four degrees of success."""

from collections.abc import Sequence
from typing import Annotated, ClassVar, Self

from msgspec import Struct
from msgspec.structs import replace
from pydantic import AfterValidator, Field, PlainValidator, WithJsonSchema

from diseases import events
from diseases.events.setup import NO_LEAPS
from diseases.rules import ladders, sheets, turn
from diseases.rules.check_kinds import ONSET, PROGRESSION, TREATMENT, CheckKind
from diseases.rules.checks import Verdict
from diseases.rules.degrees import CRITICAL_MARGIN, Degree, degree
from diseases.rules.facts import Facts
from diseases.rules.modifiers import Term
from diseases.rules.scenes import Scene
from diseases.rules.sheets import next_to_act, soonest
from diseases.rules.system import Hardiness, System
from diseases.values import halves
from diseases.values.dice import D20
from diseases.values.fields import MOST_STAGES, Delay, Jump, Name, Natural, Period, Positive, Whole, schema

DIFFICULTIES = ("easy", "average", "hard")


def _dc(value: object) -> int | str:
    text = str(value).strip().lower()
    if text in DIFFICULTIES:
        return text
    if text.isascii() and text.isdecimal() and len(text) < 5 and int(text) <= halves.LARGEST:
        return int(text)
    raise ValueError(f"give easy, average, hard or a number up to {halves.LARGEST}")


ScoreName = Annotated[Name, AfterValidator(str.lower)]
DC = Annotated[int | str, PlainValidator(_dc), WithJsonSchema({"type": ["integer", "string"], "examples": ["average"]})]


@schema
class Difficulties:
    easy: Natural = 10
    average: Natural = 15
    hard: Natural = 20


@schema
class StagedSettings(events.Settings):
    difficulties: Difficulties = Field(default_factory=Difficulties)
    critical_margin: Positive = Field(default=CRITICAL_MARGIN, description="This far over or under the DC is critical.")


@schema
class StagedCharacter(events.Character):
    scores: Annotated[
        dict[ScoreName, Whole], Field(max_length=50, examples=[{"fortitude": 2, "will": 0, "medicine": 0}])
    ] = Field(default_factory=dict)


@schema
class StagedStage(events.Stage):
    duration: Period | None = Field(default=None, description="After this long, it falls a stage.")


@schema
class StagedDisease(events.Disease):
    tags: Annotated[tuple[Name, ...], Field(max_length=20)] = Field(default=(), examples=["undead, necrotic"])
    save: ScoreName = Field("fortitude", description="The score that resists it.")
    dc: DC = Field(title="DC", description="Easy, average, hard or a number.")
    onset: Delay = Field(description="From exposure to the first save.")
    frequency: Jump = Field(description="Between saves.")
    duration: Period | None = Field(default=None, description="After this long it fades by itself.")
    counteract: Positive = Field(description="Aids needed to lower it a stage.")
    stages: Annotated[tuple[StagedStage, ...], Field(min_length=1, max_length=MOST_STAGES)]


@schema
class StagedTreatment(events.CarerTreatment):
    """Gives one aid against a disease: outright, or by a carer's check."""

    dialog: ClassVar[events.Dialog] = replace(
        events.Treatment.dialog,
        hint="With a carer, a Medicine check for one aid. With none, an item or ability that gives one.",
    )
    needs: ClassVar[str] = (
        "A treatment needs a living patient with that disease at stage 1 or more, and any carer alive."
    )


class Infection(sheets.Infection, frozen=True, kw_only=True):
    disease: StagedDisease
    next_save: int = 0
    saves: int = 0
    fades: int | None = None
    stage_ends: int | None = None
    aids: int = 0

    @property
    def due(self) -> int:
        return self.next_save if self.stage_ends is None or self.next_save < self.stage_ends else self.stage_ends

    def postponed(self, seconds: int) -> Infection:
        return replace(
            self,
            next_save=self.next_save + seconds,
            fades=None if self.fades is None else self.fades + seconds,
            stage_ends=None if self.stage_ends is None else self.stage_ends + seconds,
        )


class Sheet(sheets.Sheet[Infection], frozen=True, kw_only=True):
    def gist(self, now: int) -> Self:
        infections = tuple([replace(one, saves=0, periods=0) for one in self.infections])
        return replace(super().gist(now), infections=infections)


class InfectionFacts(Facts, frozen=True):
    aids: int
    counteract: int


class Target(Struct, frozen=True, gc=False):
    dc: int
    critical_margin: int


Turn = turn.Turn[Sheet, StagedSettings]

# By degree, from a critical failure up. Each value is what a progression save does to the stage.
VERDICTS = tuple(map(Degree.verdict, Degree, (2, 1, 0, -1), strict=True))


def _judge(total: float, face: int, target: Target) -> Verdict[int]:
    return VERDICTS[degree(total, face, target.dc, target.critical_margin)]


def _check(
    sheet: Sheet, kind: CheckKind, infection: Infection, score: Term, turn: Turn, occasion: str | None = None
) -> int:
    settings = turn.scene.settings
    listed = infection.disease.dc
    dc: int = getattr(settings.difficulties, listed) if isinstance(listed, str) else listed
    target = Target(dc, settings.critical_margin)
    return turn.ask(sheet, kind, infection, D20, (score,), _judge, target, dc=dc, occasion=occasion)


def _save(sheet: Sheet, kind: CheckKind, infection: Infection, turn: Turn) -> int:
    name = infection.disease.save
    score = Term(name.capitalize(), sheet.score(name))
    return _check(sheet, kind, infection, score, turn, f"{infection.origin}.{infection.saves}")


def _move(sheet: Sheet, old: Infection, new: Infection, stage: int, turn: Turn) -> Sheet:
    """Put `new` in the place of `old`, at a stage."""
    stages = new.disease.stages
    reached = ladders.reached(stages, old.stage, stage)
    may_leap = reached > old.stage + 1 and turn.scene.revision < NO_LEAPS
    stage = min(stage, len(stages)) if may_leap else reached
    if stage < 1:
        return turn.recover(sheet, old)
    if stage == old.stage:
        return sheet.swap(old, new)
    if not old.stage:
        new = _take_hold(sheet, new, turn)
    entered = stages[stage - 1]
    stage_ends = None
    if entered.duration and not entered.fatal:
        period = turn.period(sheet, new, entered.duration)
        new = period.infection
        stage_ends = period.ends
    sheet = sheet.swap(old, replace(new, stage=stage, stage_ends=stage_ends))
    return sheet.die(turn.now) if entered.fatal else sheet


def _take_hold(sheet: Sheet, infection: Infection, turn: Turn) -> Infection:
    """Start the timers that run from onset."""
    disease = infection.disease
    infection = replace(infection, next_save=turn.now + disease.frequency.seconds)
    if disease.duration is None:
        return infection
    period = turn.period(sheet, infection, disease.duration)
    return replace(period.infection, fades=period.ends)


def _onset(sheet: Sheet, infection: Infection, turn: Turn) -> Sheet:
    disease = infection.disease.id
    furthest = sheet.infection(disease) or infection
    if furthest.stage or sheet.is_immune(disease, turn.now):
        return _drop(sheet, infection, furthest, turn)
    stage = _save(sheet, ONSET, infection, turn)
    return _move(sheet, infection, infection, stage, turn) if stage > 0 else sheet.swap(infection, None)


def _drop(sheet: Sheet, dose: Infection, furthest: Infection, turn: Turn) -> Sheet:
    """A dose that can do nothing has no save, unless its absence would tell their player why."""
    disease = dose.disease.id
    is_explained = (furthest.stage > 0 and furthest.named) or sheet.is_known_immune(disease, turn.now)
    dropped = sheet.swap(dose, None)
    if not dose.named or is_explained or not turn.scene.keeps_secrets or _save(sheet, ONSET, dose, turn) <= 0:
        return dropped
    return dropped.brought_to_light(disease)


class Staged(System[Sheet, Infection, StagedDisease, StagedSettings]):
    name = "staged"
    title = "Staged"
    summary = "An onset, then timed d20 saves up and down a ladder of stages, with criticals."
    epidemic = "pox"
    own_events = (StagedCharacter, StagedDisease, StagedTreatment)
    check_kinds = (ONSET, PROGRESSION, TREATMENT)
    hardiness = Hardiness(weak=0, typical=3, hardy=7)
    settings = StagedSettings()
    sheet_class = Sheet
    infection_class = Infection

    def expose(self, sheet: Sheet, dose: Infection, turn: Turn) -> Sheet:
        onset = turn.period(sheet, dose, dose.disease.onset)
        return sheet.catch(replace(onset.infection, next_save=onset.ends))

    def expose_unaware(self, sheet: Sheet, dose: Infection, turn: Turn) -> Sheet:
        return self.expose(sheet, dose, turn)  # The check comes at its onset.

    def due(self, sheet: Sheet, scene: Scene[StagedSettings], now: int) -> int:
        return soonest(sheet.infections).due

    def tick(self, sheet: Sheet, turn: Turn) -> Sheet:
        infection = next_to_act(sheet.infections, turn.scene)
        if not infection.stage:
            return _onset(sheet, infection, turn)
        if infection.stage_ends == turn.now:
            return _move(sheet, infection, infection, infection.stage - 1, turn)
        fading = infection.fades is not None and turn.now >= infection.fades
        change = -1 if fading else _save(sheet, PROGRESSION, infection, turn)
        saved = replace(infection, next_save=turn.now + infection.disease.frequency.seconds, saves=infection.saves + 1)
        return _move(sheet, infection, saved, infection.stage + change, turn)

    def act(self, sheet: Sheet, event: events.Happening, turn: Turn) -> Sheet | None:
        infection = sheet.infection(event.disease) if isinstance(event, StagedTreatment) else None
        if not (sheet.alive and infection and infection.stage):
            return None
        if turn.carer:
            medicine = Term("Medicine", self.care_skill(turn.carer))
            if _check(sheet, TREATMENT, infection, medicine, turn) > 0:
                return sheet
        lowered, aids = divmod(infection.aids + 1, infection.disease.counteract)
        return _move(sheet, infection, replace(infection, aids=aids), infection.stage - lowered, turn)

    def set_stage(self, sheet: Sheet, infection: Infection, stage: int, turn: Turn) -> Sheet:
        return _move(sheet, infection, infection, stage, turn)

    def postpone(self, sheet: Sheet, seconds: int) -> Sheet:
        return replace(sheet, infections=tuple(one.postponed(seconds) for one in sheet.infections))

    def stages(self, disease: StagedDisease) -> Sequence[events.Stage]:
        return disease.stages

    def has_taken_hold(self, infection: Infection) -> bool:
        return infection.stage > 0

    def next_check(self, infection: Infection) -> int:
        return infection.next_save

    def beat(self, infection: Infection) -> int:
        return infection.disease.frequency.seconds

    def resisting_score(self, disease: StagedDisease) -> str:
        return disease.save

    def infection_facts(self, infection: Infection) -> InfectionFacts:
        return InfectionFacts(infection.aids, infection.disease.counteract)

    def useful_care(self, patient: Sheet, carer: str) -> Sequence[events.Care]:
        ill = [one.disease.id for one in patient.infections if one.stage]
        return [StagedTreatment(character=patient.id, carer=carer, disease=disease) for disease in ill]

    def care_skill(self, carer: Sheet) -> float:
        return carer.score("medicine")


SYSTEM = Staged()
