"""Staged: after its onset a disease climbs or falls a ladder of stages, by saves with four degrees of success."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

from msgspec.structs import replace
from pydantic import AfterValidator, Field, PlainValidator, WithJsonSchema

from diseases import events, halves, sheets
from diseases.checks import Terms, Verdict
from diseases.dice import D20
from diseases.fields import MOST_STAGES, Delay, DiseaseId, Jump, Name, Natural, Period, Positive, Whole, schema
from diseases.scenes import Scene
from diseases.system import System
from diseases.turn import Turn
from diseases.vocabulary import Vocabulary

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
    critical_margin: Positive = Field(default=10, description="This far over or under the DC is critical.")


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
class StagedTreatment(events.Care):
    """With a carer, a Medicine check for one aid. With none, an item or ability that gives one."""

    type: Literal["treatment"] = "treatment"
    disease: DiseaseId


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


class Sheet(sheets.Sheet, frozen=True, kw_only=True):
    infections: tuple[Infection, ...] = ()


# Each verdict's value is what a progression save does to the stage.
DEGREES = (
    Verdict(2, "critical failure", "bad"),
    Verdict(1, "failure", "bad"),
    Verdict(0, "success", "good"),
    Verdict(-1, "critical success", "good"),
)


def _degree(total: float, face: int, target: tuple[int, int]) -> Verdict:
    dc, margin = target
    degree = (total > dc - margin) + (total >= dc) + (total >= dc + margin) + (face == 20) - (face == 1)
    return DEGREES[min(3, max(0, degree))]


def _check(sheet: Sheet, kind: str, infection: Infection, terms: Terms, turn: Turn, occasion: str | None = None) -> int:
    settings, listed = turn.scene.settings, infection.disease.dc
    dc = getattr(settings.difficulties, listed) if isinstance(listed, str) else listed
    target = dc, settings.critical_margin
    return int(turn.ask(sheet, kind, infection, D20, terms, _degree, target, dc=dc, occasion=occasion))


def _save(sheet: Sheet, kind: str, infection: Infection, turn: Turn) -> int:
    score = infection.disease.save
    terms = ((score.capitalize(), sheet.score(score)),)
    return _check(sheet, kind, infection, terms, turn, f"{infection.origin}.{infection.saves}")


def _move(sheet: Sheet, old: Infection, new: Infection, stage: int, turn: Turn) -> Sheet:
    """Put `new` in the place of `old`, at a stage."""
    stages = new.disease.stages
    stage = min(stage, len(stages))
    if stage > old.stage + 1 and stages[old.stage].fatal:
        stage = old.stage + 1  # Nobody leaps over a fatal stage.
    if stage < 1:
        return turn.recover(sheet, old)
    if stage == old.stage:
        return sheet.swap(old, new)
    entered, fades, stage_ends = stages[stage - 1], new.fades, None
    if not old.stage:
        new = replace(new, next_save=turn.now + new.disease.frequency.seconds)
        if new.disease.duration:
            new, fades = turn.period(sheet, new, new.disease.duration)
    if entered.duration and not entered.fatal:
        new, stage_ends = turn.period(sheet, new, entered.duration)
    sheet = sheet.swap(old, replace(new, stage=stage, fades=fades, stage_ends=stage_ends))
    return sheet.die(turn.now) if entered.fatal else sheet


class Staged(System[Sheet, Infection]):
    name = "staged"
    title = "Staged"
    summary = "An onset, then timed d20 saves up and down a ladder of stages, with criticals."
    care_needs = "A treatment needs a living patient with that disease at stage 1 or more, and any carer alive."
    epidemic = "pox"
    vocabulary = Vocabulary([StagedCharacter, StagedDisease, StagedTreatment])
    settings = StagedSettings()
    sheet_class = Sheet
    infection_class = Infection
    specimens = (0, 3, 7)

    def expose(self, sheet: Sheet, dose: Infection, turn: Turn) -> Sheet:
        dose, onset = turn.period(sheet, dose, dose.disease.onset)
        return sheet.catch(replace(dose, next_save=onset))

    def due(self, sheet: Sheet, scene: Scene, now: int) -> int:
        due: int = sheet.soonest().due
        return due

    def tick(self, sheet: Sheet, turn: Turn) -> Sheet:
        infection = sheet.soonest()
        if not infection.stage:
            return self._onset(sheet, infection, turn)
        if infection.stage_ends == turn.now:
            return _move(sheet, infection, infection, infection.stage - 1, turn)
        fading = infection.fades is not None and turn.now >= infection.fades
        change = -1 if fading else _save(sheet, "progression", infection, turn)
        saved = replace(infection, next_save=turn.now + infection.disease.frequency.seconds, saves=infection.saves + 1)
        return _move(sheet, infection, saved, infection.stage + change, turn)

    def _onset(self, sheet: Sheet, infection: Infection, turn: Turn) -> Sheet:
        disease = infection.disease.id
        moot = sheet.is_immune(disease, turn.now) or sheet.infection(disease).stage
        stage = 0 if moot else _save(sheet, "onset", infection, turn)
        return _move(sheet, infection, infection, stage, turn) if stage > 0 else sheet.swap(infection, None)

    def act(self, sheet: Sheet, event: StagedTreatment, turn: Turn) -> Sheet | None:
        infection = sheet.infection(event.disease)
        if not (sheet.alive and infection and infection.stage):
            return None
        if (
            turn.carer
            and _check(sheet, "treatment", infection, (("Medicine", turn.carer.score("medicine")),), turn) > 0
        ):
            return sheet
        lowered, aids = divmod(infection.aids + 1, infection.disease.counteract)
        return _move(sheet, infection, replace(infection, aids=aids), infection.stage - lowered, turn)

    def set_stage(self, sheet: Sheet, infection: Infection, stage: int, turn: Turn) -> Sheet:
        return _move(sheet, infection, infection, stage, turn)

    def postpone(self, infection: Infection, seconds: int) -> Infection:
        timers = {name: getattr(infection, name) for name in ("next_save", "fades", "stage_ends")}
        return replace(infection, **{name: time + seconds for name, time in timers.items() if time is not None})

    def next_check(self, infection: Infection) -> int:
        return infection.next_save

    def hardiness(self, disease: StagedDisease) -> str:
        return disease.save

    def infection_facts(self, infection: Infection) -> Mapping[str, Any]:
        return {"aids": infection.aids, "counteract": infection.disease.counteract}

    def care(self, patient: Sheet, carer: str) -> Sequence[events.Event]:
        ill = [one.disease.id for one in patient.infections if one.stage]
        return [StagedTreatment(character=patient.id, carer=carer, disease=disease) for disease in ill]
