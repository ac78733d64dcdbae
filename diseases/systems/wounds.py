"""Wounds: a disease is a wound that gets better or worse every twelve hours, and can be diagnosed and treated."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

from msgspec.structs import replace
from pydantic import Field

from diseases import durations, events, halves, sheets
from diseases.checks import Terms, Verdict
from diseases.dice import D6
from diseases.fields import AnyCase, CharacterId, Delay, DiseaseId, Half, Prose, RolledDice, schema, spelt
from diseases.scenes import Scene
from diseases.system import System
from diseases.turn import Turn
from diseases.vocabulary import Vocabulary

WATCH = 12 * durations.HOUR
LEVELS = ("Incubating", "Scratch", "Light", "Medium", "Serious", "Critical", "Fatal")
LIGHT, CRITICAL, FATAL = 2, 5, 6
STAGES = [events.Stage(contagious=stage < FATAL, fatal=stage == FATAL) for stage in range(1, FATAL + 1)]
REST_BONUS, EXERTION_PENALTY = 3, -3
INFECTS_UP_TO = {"mild": 2, "normal": 4, "high": 5}
# Worse at the first total or lower, better at the second or more.
VIRULENCE = {"minor": (-4, 0), "normal": (0, 5), "lethal": (4, 10)}
# By stage, from incubating to Fatal.
DIAGNOSIS = {"common": (5, 3, 3, 2, 1, 0, 0), "uncommon": (7, 5, 5, 4, 3, 2, 1), "rare": (10, 8, 8, 7, 6, 5, 4)}
SCORES = {
    "st": "ST",
    "pe": "PE",
    "iq": "IQ",
    "medicine": "Medicine",
    "diagnosing": "Diagnosing",
    "treating": "Treating",
}


@schema
class WoundsSettings(events.Settings):
    dice: RolledDice = spelt("2d6-3", description="For every roll but exposure.")
    impairment: Annotated[tuple[Half, ...], Field(min_length=CRITICAL, max_length=CRITICAL)] = Field(
        default=(0, -1, -2, -4, -6), description="For Scratch, Light, Medium, Serious and Critical."
    )

    def __post_init__(self) -> None:
        if max(self.impairment) > 0:
            raise ValueError("impairment is a penalty, so each of its numbers must be 0 or below")


@schema
class WoundsCharacter(events.Character):
    scores: dict[Literal["st", "pe", "iq", "medicine", "diagnosing", "treating"], Half] = Field(default_factory=dict)
    wound: Annotated[int, Field(ge=0, le=CRITICAL)] = Field(
        default=0, title="Worst other wound", json_schema_extra={"labels": ["None", *LEVELS[1:FATAL]]}
    )


@schema
class WoundsDisease(events.Disease):
    infectiousness: Annotated[Literal["mild", "normal", "high"], AnyCase]
    virulence: Annotated[Literal["minor", "normal", "lethal"], AnyCase]
    rarity: Annotated[Literal["common", "uncommon", "rare"], AnyCase]
    incubation: Delay
    symptoms: Prose = Field(default="", description="What the player reads.")


@schema
class WoundsExposure(events.Exposure):
    secret: bool = Field(default=True, description=events.SECRET_HINT)


@schema
class WoundsContact(events.Contact):
    secret: bool = Field(default=True, description=events.SECRET_HINT)


@schema
class WoundsDiagnosis(events.Care):
    type: Literal["diagnosis"] = "diagnosis"
    carer: CharacterId = Field()


@schema
class WoundsTreatment(events.Care):
    """Needs a carer who has diagnosed the disease. Helps the next check, once."""

    type: Literal["treatment"] = "treatment"
    carer: CharacterId = Field()
    disease: DiseaseId


class Infection(sheets.Infection, frozen=True, kw_only=True):
    disease: WoundsDisease
    due: int = 0
    checks: int = 0
    diagnosed_by: tuple[str, ...] = ()
    treatment: float | None = None
    # How the hours since its last check were spent, up to the present scene.
    rested: bool = True
    strained: bool = False


class Sheet(sheets.Sheet, frozen=True, kw_only=True):
    infections: tuple[Infection, ...] = ()
    wound: int = 0


INFECTED = Verdict(True, "infected", "bad")
ESCAPES = Verdict(False, "escapes it", "good")
WORSE = Verdict(1, "worse", "bad")
SAME = Verdict(0, "no change")
BETTER = Verdict(-1, "better", "good")


def _exposure(total: float, _face: int, up_to: int) -> Verdict:
    return INFECTED if total <= up_to else ESCAPES


def _progression(total: float, _faces: int, virulence: str) -> Verdict:
    worse, better = VIRULENCE[virulence]
    return WORSE if total <= worse else BETTER if total >= better else SAME


def _diagnosis(total: float, _faces: int, diseases: tuple[tuple[int, str, str], ...]) -> Verdict:
    found = {disease: name for difficulty, disease, name in diseases if total >= difficulty}
    if not found:
        return Verdict((), "finds nothing")
    return Verdict(tuple(found), f"identifies {' and '.join(found.values())}", "good")


def _treatment(total: float, _faces: int, _target: None) -> Verdict:
    return Verdict(total, f"{halves.signed(total)} on the next check", "good") if total > 0 else Verdict(0, "no help")


def _terms(roller: Sheet, settings: WoundsSettings, *scores: str) -> Terms:
    terms: Terms = ()
    for name in scores:
        terms += ((SCORES[name], roller.score(name)),)
    worst = roller.wound
    for infection in roller.infections:
        worst = infection.stage if infection.stage > worst else worst
    return (*terms, ("impairment", settings.impairment[worst - 1])) if worst else terms


def _new_watch(infection: Infection, now: int, stage: int) -> Infection:
    return replace(infection, stage=stage, due=now + WATCH, rested=True, strained=False)


class Wounds(System[Sheet, Infection]):
    name = "wounds"
    title = "Wounds"
    summary = "A disease is a wound, caught in secret. Rest, diagnosis and a good carer decide it."
    care_needs = "A carer must be alive. They can treat a living patient once per check, for what they diagnosed."
    epidemic = "influenza"
    vocabulary = Vocabulary(
        [WoundsCharacter, WoundsDisease, WoundsExposure, WoundsContact, WoundsDiagnosis, WoundsTreatment]
    )
    settings = WoundsSettings()
    sheet_class = Sheet
    infection_class = Infection
    specimens = (-2, 0, 2)
    counts_exertion = True
    totals = frozenset({"progression", "diagnosis", "treatment"})

    def expose(self, sheet: Sheet, dose: Infection, turn: Turn) -> Sheet:
        up_to = INFECTS_UP_TO[dose.disease.infectiousness]
        if sheet.infection(dose.disease.id) or not turn.ask(sheet, "exposure", dose, D6, (), _exposure, up_to):
            return sheet
        dose, symptoms = turn.period(sheet, dose, dose.disease.incubation)
        return sheet.catch(replace(dose, due=symptoms))

    def due(self, sheet: Sheet, scene: Scene, now: int) -> int:
        due: int = sheet.soonest().due
        return due

    def tick(self, sheet: Sheet, turn: Turn) -> Sheet:
        infection, scene = sheet.soonest(), turn.scene
        if not infection.stage:
            return sheet.swap(infection, _new_watch(infection, turn.now, LIGHT))
        terms, spent = _terms(sheet, scene.settings, "st"), self._spent(sheet, infection, scene)
        if spent.rested:
            terms += (("rest", REST_BONUS),)
        if spent.strained:
            terms += (("exertion", EXERTION_PENALTY),)
        if infection.treatment:
            terms += (("treatment", infection.treatment),)
        dice, virulence = scene.settings.dice, infection.disease.virulence
        occasion = f"{infection.origin}.{infection.checks}"
        change = turn.ask(sheet, "progression", infection, dice, terms, _progression, virulence, occasion=occasion)
        stage = infection.stage + change
        if not stage:
            return turn.recover(sheet, infection)
        checked = replace(_new_watch(infection, turn.now, stage), checks=infection.checks + 1, treatment=None)
        sheet = sheet.swap(infection, checked)
        return sheet.die(turn.now) if stage == FATAL else sheet

    def spend(self, sheet: Sheet, scene: Scene) -> Sheet:
        for infection in sheet.infections:
            if (spent := self._spent(sheet, infection, scene)) is not infection:
                sheet = sheet.swap(infection, spent)
        return sheet

    def _spent(self, sheet: Sheet, infection: Infection, scene: Scene) -> Infection:
        """The infection with this scene counted towards its present twelve hours, if the two overlap."""
        if not infection.stage or scene.end <= max(scene.start, infection.due - WATCH):
            return infection
        rested = infection.rested and sheet.id in scene.resting
        strained = infection.strained or sheet.id in scene.strenuous
        if (rested, strained) == (infection.rested, infection.strained):
            return infection
        return replace(infection, rested=rested, strained=strained)

    def act(self, sheet: Sheet, event: WoundsDiagnosis | WoundsTreatment, turn: Turn) -> Sheet | None:
        return self._diagnose(sheet, turn) if isinstance(event, WoundsDiagnosis) else self._treat(sheet, event, turn)

    def _diagnose(self, sheet: Sheet, turn: Turn) -> Sheet:
        settings = turn.scene.settings
        terms = _terms(turn.carer, settings, "medicine", "diagnosing", "pe")
        target = tuple((DIAGNOSIS[i.disease.rarity][i.stage], i.disease.id, i.disease.name) for i in sheet.infections)
        for disease in turn.ask(sheet, "diagnosis", None, settings.dice, terms, _diagnosis, target):
            infection = sheet.infection(disease)
            carers = tuple(sorted({*infection.diagnosed_by, turn.carer.id}))
            sheet = sheet.swap(infection, replace(infection, named=True, diagnosed_by=carers))
        return sheet

    def _treat(self, sheet: Sheet, event: WoundsTreatment, turn: Turn) -> Sheet | None:
        infection, settings = sheet.infection(event.disease), turn.scene.settings
        if not (sheet.alive and infection and event.carer in infection.diagnosed_by and infection.treatment is None):
            return None
        terms = _terms(turn.carer, settings, "medicine", "treating", "iq")
        help_given = turn.ask(sheet, "treatment", infection, settings.dice, terms, _treatment)
        return sheet.swap(infection, replace(infection, treatment=help_given))

    def set_stage(self, sheet: Sheet, infection: Infection, stage: int, turn: Turn) -> Sheet:
        ruled = replace(infection, stage=stage) if infection.stage else _new_watch(infection, turn.now, stage)
        sheet = sheet.swap(infection, ruled)
        return sheet.die(turn.now) if stage == FATAL else sheet

    def postpone(self, infection: Infection, seconds: int) -> Infection:
        return replace(infection, due=infection.due + seconds)

    def stages(self, disease: WoundsDisease) -> Sequence[events.Stage]:
        return STAGES

    def symptoms(self, infection: Infection) -> str:
        grave = f"As bad as a {LEVELS[infection.stage]} wound." if infection.stage > 1 else "No worse than a Scratch."
        return f"{infection.disease.symptoms}\n{grave}".strip() if infection.stage else ""

    def stage_name(self, stage: int) -> str:
        return LEVELS[min(stage, FATAL)]

    def contagious(self, infection: Infection) -> bool:
        return True

    def next_check(self, infection: Infection) -> int:
        return infection.due

    def hardiness(self, disease: WoundsDisease) -> str:
        return "st"

    def sheet_facts(self, sheet: Sheet, *, to_players: bool) -> Mapping[str, Any]:
        return {"wound": sheet.wound}

    def infection_facts(self, infection: Infection) -> Mapping[str, Any]:
        return {"diagnosed_by": infection.diagnosed_by, "treatment": infection.treatment}

    def bed_rest(self, settings: WoundsSettings, patients: tuple[str, ...]) -> events.Rest:
        return events.Rest(duration=durations.of(WATCH), characters=patients)

    def care(self, patient: Sheet, carer: str) -> Sequence[events.Event]:
        seen = [one for one in patient.infections if one.seen]
        attempts: list[events.Event] = []
        if any(carer not in one.diagnosed_by for one in seen):
            attempts.append(WoundsDiagnosis(character=patient.id, carer=carer))
        for infection in seen:
            if carer in infection.diagnosed_by and infection.treatment is None:
                attempts.append(WoundsTreatment(character=patient.id, carer=carer, disease=infection.disease.id))
        return attempts
