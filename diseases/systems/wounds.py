"""Wounds: a disease is a wound that gets better or worse every twelve hours, and can be diagnosed and treated."""

from collections.abc import Container, Sequence
from typing import Annotated, ClassVar, Literal, Self

from msgspec.structs import replace
from pydantic import Field

from diseases import events
from diseases.events.setup import CARE_IS_CONTACT, CARE_IS_CONTACT_HINT
from diseases.rules import check_kinds, diagnoses, sheets, turn
from diseases.rules.checks import Verdict
from diseases.rules.facts import Facts
from diseases.rules.modifiers import Term, Terms
from diseases.rules.scenes import Scene
from diseases.rules.sheets import next_to_act, soonest
from diseases.rules.system import Hardiness, System
from diseases.values import durations, halves
from diseases.values.dice import D6
from diseases.values.fields import AnyCase, CharacterId, Delay, Half, Prose, RolledDice, schema, spelt

EXPOSURE = replace(check_kinds.EXPOSURE, called="", takes_modifiers=False)
PROGRESSION = replace(check_kinds.PROGRESSION, takes_total=True)
DIAGNOSIS = replace(check_kinds.DIAGNOSIS, takes_total=True)
TREATMENT = replace(check_kinds.TREATMENT, takes_total=True)

WATCH = 12 * durations.HOUR
LEVELS = ("Incubating", "Scratch", "Light", "Medium", "Serious", "Critical", "Fatal")
LIGHT = LEVELS.index("Light")
CRITICAL = LEVELS.index("Critical")
FATAL = LEVELS.index("Fatal")
STAGES = [events.Stage(contagious=stage < FATAL, fatal=stage == FATAL) for stage in range(1, FATAL + 1)]
REST = Term("rest", 3)
EXERTION = Term("exertion", -3)
INFECTS_UP_TO = {"mild": 2, "normal": 4, "high": 5}
WORSE_UP_TO = {"minor": -4, "normal": 0, "lethal": 4}
BETTER_FROM = {"minor": 0, "normal": 5, "lethal": 10}
# By stage, from incubating to Fatal.
DIFFICULTY = {"common": (5, 3, 3, 2, 1, 0, 0), "uncommon": (7, 5, 5, 4, 3, 2, 1), "rare": (10, 8, 8, 7, 6, 5, 4)}
SCORES = {
    "st": "ST",
    "pe": "PE",
    "iq": "IQ",
    "medicine": "Medicine",
    "diagnosing": "Diagnosing",
    "treating": "Treating",
}
CARE_NEEDS = "A carer must be alive. They can treat a living patient once per check, for what they diagnosed."


@schema
class WoundsSettings(events.Settings):
    care_is_contact: bool = Field(default=True, title=CARE_IS_CONTACT, description=CARE_IS_CONTACT_HINT)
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
class WoundsSource(events.Source):
    secret: bool = Field(default=True, description=events.SECRET_HINT)


@schema
class WoundsDiagnosis(events.Diagnosis):
    needs: ClassVar[str] = CARE_NEEDS


@schema
class WoundsTreatment(events.CarerTreatment):
    """A carer's check, whose result is added to the disease's next one."""

    carer: CharacterId = Field()

    dialog: ClassVar[events.Dialog] = replace(
        events.Treatment.dialog, hint="Needs a carer who has diagnosed the disease. Helps the next check, once."
    )
    needs: ClassVar[str] = CARE_NEEDS


class Infection(sheets.Infection, frozen=True, kw_only=True):
    disease: WoundsDisease
    due: int = 0
    checks: int = 0
    diagnosed_by: tuple[str, ...] = ()
    treatment: float | None = None
    # How the hours since its last check were spent, up to the present scene.
    rested: bool = True
    strained: bool = False

    def can_be_treated_by(self, carer: str) -> bool:
        return carer in self.diagnosed_by and self.treatment is None


class Sheet(sheets.Sheet[Infection], frozen=True, kw_only=True):
    wound: int = 0

    def gist(self, now: int) -> Self:
        infections = tuple([replace(one, checks=0, periods=0) for one in self.infections])
        return replace(super().gist(now), infections=infections)


class SheetFacts(Facts, frozen=True):
    wound: int

    @property
    def wound_name(self) -> str:
        return LEVELS[self.wound]


class InfectionFacts(Facts, frozen=True):
    diagnosed_by: tuple[str, ...]
    treatment: float | None

    def among(self, known: Container[str]) -> Self:
        return replace(self, diagnosed_by=tuple(carer for carer in self.diagnosed_by if carer in known))


Turn = turn.Turn[Sheet, WoundsSettings]

INFECTED = Verdict(True, "infected", "bad")
ESCAPES = Verdict(False, "escapes it", "good")
WORSE = Verdict(1, "worse", "bad")
SAME = Verdict(0, "no change")
BETTER = Verdict(-1, "better", "good")


def _judge_exposure(total: float, _face: int, up_to: int) -> Verdict[bool]:
    return INFECTED if total <= up_to else ESCAPES


def _judge_progression(total: float, _faces: int, virulence: str) -> Verdict[int]:
    if total <= WORSE_UP_TO[virulence]:
        return WORSE
    return BETTER if total >= BETTER_FROM[virulence] else SAME


def _judge_treatment(total: float, _faces: int, _target: None) -> Verdict[float]:
    if total > 0:
        return Verdict(total, f"{halves.signed(total)} on the next check", "good")
    return Verdict(0, "no help")


def _terms(roller: Sheet, settings: WoundsSettings, *scores: str) -> Terms:
    """Some scores, and the impairment of the roller's worst wound."""
    terms: Terms = ()
    for name in scores:
        terms += (Term(SCORES[name], roller.score(name)),)
    worst = roller.wound
    for infection in roller.infections:
        if infection.stage > worst:
            worst = infection.stage
    if worst:
        terms += (Term("impairment", settings.impairment[worst - 1]),)
    return terms


def _new_watch(infection: Infection, now: int, stage: int) -> Infection:
    return replace(infection, stage=stage, due=now + WATCH, rested=True, strained=False)


def _spent(sheet: Sheet, infection: Infection, scene: Scene[WoundsSettings]) -> Infection:
    """The infection with this scene counted towards its present twelve hours, if the two overlap."""
    if not infection.stage or scene.end <= max(scene.start, infection.due - WATCH):
        return infection
    rested = infection.rested and sheet.id in scene.resting
    strained = infection.strained or sheet.id in scene.strenuous
    if rested == infection.rested and strained == infection.strained:
        return infection
    return replace(infection, rested=rested, strained=strained)


def _progression_check(sheet: Sheet, infection: Infection, turn: Turn) -> int:
    settings = turn.scene.settings
    spent = _spent(sheet, infection, turn.scene)
    terms = _terms(sheet, settings, "st")
    if spent.rested:
        terms += (REST,)
    if spent.strained:
        terms += (EXERTION,)
    if infection.treatment:
        terms += (Term("treatment", infection.treatment),)
    virulence = infection.disease.virulence
    occasion = f"{infection.origin}.{infection.checks}"
    return turn.ask(
        sheet, PROGRESSION, infection, settings.dice, terms, _judge_progression, virulence, occasion=occasion
    )


def _diagnose(sheet: Sheet, carer: Sheet, turn: Turn) -> Sheet:
    settings = turn.scene.settings
    terms = _terms(carer, settings, "medicine", "diagnosing", "pe")
    signs = tuple(
        diagnoses.Sign(one.disease.id, one.disease.name, DIFFICULTY[one.disease.rarity][one.stage])
        for one in sheet.infections
    )
    found = turn.ask(sheet, DIAGNOSIS, None, settings.dice, terms, diagnoses.judge, signs)
    for infection in sheet.infections:
        if infection.disease.id in found:
            carers = tuple(sorted({*infection.diagnosed_by, carer.id}))
            sheet = sheet.swap(infection, replace(infection, named=True, diagnosed_by=carers))
    return sheet


def _treat(sheet: Sheet, carer: Sheet, disease: str, turn: Turn) -> Sheet | None:
    infection = sheet.infection(disease)
    if not (sheet.alive and infection and infection.can_be_treated_by(carer.id)):
        return None
    settings = turn.scene.settings
    terms = _terms(carer, settings, "medicine", "treating", "iq")
    help_given = turn.ask(sheet, TREATMENT, infection, settings.dice, terms, _judge_treatment, None)
    return sheet.swap(infection, replace(infection, treatment=help_given))


def _treatments(patient: Sheet, carer: str) -> list[events.Care]:
    treatable = [one for one in patient.infections if one.seen and one.can_be_treated_by(carer)]
    return [WoundsTreatment(character=patient.id, carer=carer, disease=one.disease.id) for one in treatable]


class Wounds(System[Sheet, Infection, WoundsDisease, WoundsSettings]):
    name = "wounds"
    title = "Wounds"
    summary = "A disease is a wound, caught in secret. Rest, diagnosis and a good carer decide it."
    epidemic = "influenza"
    own_events = (
        WoundsCharacter,
        WoundsDisease,
        WoundsExposure,
        WoundsContact,
        WoundsSource,
        WoundsDiagnosis,
        WoundsTreatment,
        events.Modifier,
    )
    check_kinds = (EXPOSURE, PROGRESSION, DIAGNOSIS, TREATMENT)
    hardiness = Hardiness(weak=-2, typical=0, hardy=2)
    counts_exertion = True
    save = "roll"
    usual_modifiers = (
        {"name": "Good broth", "bonus": "½", "duration": "1 day"},
        {"name": "Tonic", "bonus": 1, "duration": "1 day"},
        {"name": "Squalor", "bonus": -1},
    )
    settings = WoundsSettings()
    sheet_class = Sheet
    infection_class = Infection

    def infects(self, sheet: Sheet, dose: Infection, turn: Turn) -> bool:
        return turn.ask(sheet, EXPOSURE, dose, D6, (), _judge_exposure, INFECTS_UP_TO[dose.disease.infectiousness])

    def expose(self, sheet: Sheet, dose: Infection, turn: Turn) -> Sheet:
        if sheet.infection(dose.disease.id) or not self.infects(sheet, dose, turn):
            return sheet
        incubation = turn.period(sheet, dose, dose.disease.incubation)
        return sheet.catch(replace(incubation.infection, due=incubation.ends))

    def due(self, sheet: Sheet, scene: Scene[WoundsSettings], now: int) -> int:
        return soonest(sheet.infections).due

    def tick(self, sheet: Sheet, turn: Turn) -> Sheet:
        infection = next_to_act(sheet.infections, turn.scene)
        if not infection.stage:
            return sheet.swap(infection, _new_watch(infection, turn.now, LIGHT))
        stage = infection.stage + _progression_check(sheet, infection, turn)
        if not stage:
            return turn.recover(sheet, infection)
        checked = replace(_new_watch(infection, turn.now, stage), checks=infection.checks + 1, treatment=None)
        sheet = sheet.swap(infection, checked)
        return sheet.die(turn.now) if stage == FATAL else sheet

    def spend(self, sheet: Sheet, scene: Scene[WoundsSettings]) -> Sheet:
        for infection in sheet.infections:
            if (spent := _spent(sheet, infection, scene)) is not infection:
                sheet = sheet.swap(infection, spent)
        return sheet

    def act(self, sheet: Sheet, event: events.Happening, turn: Turn) -> Sheet | None:
        if turn.carer is None:
            return None
        if isinstance(event, WoundsTreatment):
            return _treat(sheet, turn.carer, event.disease, turn)
        return _diagnose(sheet, turn.carer, turn)

    def set_stage(self, sheet: Sheet, infection: Infection, stage: int, turn: Turn) -> Sheet:
        ruled = replace(infection, stage=stage) if infection.stage else _new_watch(infection, turn.now, stage)
        sheet = sheet.swap(infection, ruled)
        return sheet.die(turn.now) if stage == FATAL else sheet

    def postpone(self, sheet: Sheet, seconds: int) -> Sheet:
        return replace(sheet, infections=tuple(replace(one, due=one.due + seconds) for one in sheet.infections))

    def stages(self, disease: WoundsDisease) -> Sequence[events.Stage]:
        return STAGES

    def symptoms(self, infection: Infection) -> str:
        if not infection.stage:
            return ""
        grave = f"As bad as a {LEVELS[infection.stage]} wound." if infection.stage > 1 else "No worse than a Scratch."
        return f"{infection.disease.symptoms}\n{grave}".strip()

    def stage_name(self, stage: int) -> str:
        return LEVELS[min(stage, FATAL)]

    def contagious(self, infection: Infection) -> bool:
        return True

    def next_check(self, infection: Infection) -> int:
        return infection.due

    def resisting_score(self, disease: WoundsDisease) -> str:
        return "st"

    def sheet_facts(self, sheet: Sheet, settings: WoundsSettings, *, to_players: bool) -> SheetFacts:
        return SheetFacts(sheet.wound)

    def infection_facts(self, infection: Infection) -> InfectionFacts:
        return InfectionFacts(infection.diagnosed_by, infection.treatment)

    def bed_rest(self, settings: WoundsSettings, patients: tuple[str, ...]) -> events.Rest:
        return events.Rest(duration=durations.of(WATCH), characters=patients)

    def useful_care(self, patient: Sheet, carer: str) -> Sequence[events.Care]:
        if any(one.seen and carer not in one.diagnosed_by for one in patient.infections):
            return [WoundsDiagnosis(character=patient.id, carer=carer), *_treatments(patient, carer)]
        return _treatments(patient, carer)

    def offered_care(self, patient: Sheet, carer: str) -> Sequence[events.Care]:
        # Anyone may be examined, the healthy and the dead too.
        examination = WoundsDiagnosis(character=patient.id, carer=carer)
        return [examination, *_treatments(patient, carer)] if patient.alive else [examination]

    def care_skill(self, carer: Sheet) -> float:
        return carer.score("medicine")


SYSTEM = Wounds()
