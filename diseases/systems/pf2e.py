"""Pathfinder 2e: diseases, poisons and curses, each a ladder of timed stages with conditions and damage."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, ClassVar, Literal, Self

from msgspec import Struct
from msgspec.structs import replace
from pydantic import AfterValidator, Field

from diseases import events
from diseases.events.setup import REROLLS
from diseases.rules import afflictions, ladders, nights, turn
from diseases.rules.afflictions import MOST_CONDITIONS, AfflictionSystem, Footing, earlier, exposure_dc
from diseases.rules.check_kinds import DAMAGE, DIAGNOSIS, EXPOSURE, PROGRESSION, TREATMENT, CheckKind
from diseases.rules.checks import Verdict
from diseases.rules.degrees import Degree, degree, moved
from diseases.rules.facts import Chip, Facts
from diseases.rules.modifiers import Term, Terms, stacked
from diseases.rules.scenes import Scene
from diseases.rules.sheets import in_order_of_checks
from diseases.rules.system import Hardiness
from diseases.rules.turn import Harm
from diseases.values import dice, halves
from diseases.values.dice import D20, Dice
from diseases.values.durations import Duration
from diseases.values.fields import MOST_STAGES, AnyCase, CharacterId, DiseaseId, Name, Period, Whole, schema

COUNTERACT = CheckKind("counteract", "Counteracting {}", called="Counteract check against {illness}")
CONDITIONS = afflictions.read_conditions("pf2e")
VALUED = frozenset(
    {"clumsy", "doomed", "drained", "enfeebled", "frightened", "sickened", "slowed", "stunned", "stupefied"}
)
RENAMED = {"flat-footed": "off-guard"}
LINGERING = ("doomed", "drained", "fatigued")
HELPLESS = ("paralyzed", "petrified", "unconscious")
DOOM = 4  # Doomed kills at this value.
# The conditions that are a status penalty to each score, besides sickened and frightened, which are to all.
HINDRANCES = {
    "fortitude": ("drained", "fatigued"),
    "reflex": ("clumsy", "fatigued", "unconscious"),
    "will": ("stupefied", "fatigued"),
    "medicine": ("stupefied",),
    "counteract": ("stupefied",),
}
UNCONSCIOUS_PENALTY = 4
# By degree, from a critical failure up.
STAGES_GAINED = (2, 1, -1, -2)
TREATMENT_BONUS = (-2, 0, 2, 4)
RANKS_ABOVE = (None, -1, 1, 3)  # How far above its own rank a counteract check reaches.


# Conditions and damage, as a stat block prints them


class Condition(Struct, frozen=True, gc=False, order=True):
    name: str
    value: int = 1

    def __str__(self) -> str:
        return f"{self.name} {self.value}" if self.name in VALUED else self.name


class Damage(Struct, frozen=True, gc=False):
    amount: Dice
    type: str

    def __str__(self) -> str:
        return f"{self.amount} {self.type}".strip()


@lru_cache(1024)
def _condition(text: str) -> Condition:
    words = text.lower().split()
    value = int(words.pop()) if words and re.fullmatch("[0-9]{1,2}", words[-1]) else None
    name = RENAMED.get("-".join(words), "-".join(words))
    afflictions.check_condition(name, CONDITIONS)
    if value == 0 or (value and name not in VALUED):
        raise ValueError(f"{name} takes {'a value of 1 or more' if name in VALUED else 'no value'}")
    return Condition(name, value or 1)


@lru_cache(1024)
def _damage(text: str) -> Damage:
    found = re.fullmatch(r"(.*[0-9])([^0-9]*)", " ".join(text.lower().split()).removesuffix(" damage"))
    if not found or (found[2] and not found[2].startswith(" ")):
        raise ValueError(f"“{text:.40}” is not damage such as 2d6 poison")
    return Damage(dice.parse_amount(found[1]), found[2].strip())


@lru_cache(4096)
def _worst(conditions: tuple[str, ...] | frozenset[str]) -> Mapping[str, int]:
    """The highest value of each, in the order of their names."""
    return {one.name: one.value for one in sorted(map(_condition, conditions))}


def _spelt(values: Mapping[str, int]) -> tuple[str, ...]:
    return tuple(str(Condition(name, value)) for name, value in values.items() if value > 0)


@lru_cache(4096)
def _left_by(conditions: frozenset[str]) -> tuple[str, ...]:
    """Those of them that linger."""
    return _spelt({name: _worst(conditions).get(name, 0) for name in LINGERING})


@lru_cache(1024)
def _slept_off(lingering: tuple[str, ...]) -> tuple[str, ...]:
    return _spelt({name: value - 1 for name, value in _worst(lingering).items()})


def _lingering(conditions: tuple[str, ...]) -> tuple[str, ...]:
    if not _worst(conditions).keys() <= set(LINGERING):
        raise ValueError("only doomed, drained and fatigued linger. For anything else, give a modifier")
    return _spelt(_worst(conditions))


Kind = Annotated[Literal["disease", "poison", "curse"], AnyCase]
Save = Annotated[Literal["fortitude", "reflex", "will"], AnyCase]
Level = Annotated[int, Field(ge=-1, le=100)]
Conditions = Annotated[
    tuple[Annotated[Name, AfterValidator(lambda text: str(_condition(text)))], ...], Field(max_length=MOST_CONDITIONS)
]
Damages = Annotated[tuple[Annotated[Name, AfterValidator(lambda text: str(_damage(text)))], ...], Field(max_length=10)]


# Events


@schema
class Pf2eSettings(events.Settings):
    rerolls: bool = Field(default=True, title=REROLLS, description="For hero points.")


@schema
class Pf2eCharacter(events.Character):
    level: Level = 1
    scores: dict[Literal["fortitude", "reflex", "will", "medicine", "counteract"], Whole] = Field(default_factory=dict)
    mastered: Annotated[tuple[Save, ...], Field(max_length=3)] = Field(
        default=(), title="Mastered saves", description="A success at one of these is a critical success."
    )
    lingering: Annotated[Conditions, AfterValidator(_lingering)] = Field(
        default=(), description="Any drained, doomed or fatigued that they have.", examples=["drained 1, fatigued"]
    )


@schema
class Pf2eStage(afflictions.Stage):
    conditions: Conditions = Field(default=(), examples=["sickened 2, fatigued"])
    damage: Damages = Field(default=(), examples=["2d6 poison"])
    duration: Period | None = Field(default=None, description="Without one there is no further save.")

    def harms(self) -> list[str]:
        return [*(f"{damage} damage" for damage in self.damage), *self.conditions]


@schema
class Pf2eAffliction(afflictions.Affliction):
    kind: Kind = "disease"
    level: Level = 0
    traits: Annotated[tuple[Annotated[Name, AfterValidator(str.lower)], ...], Field(max_length=20)] = Field(
        default=(), description="The rules read virulent and incapacitation.", examples=["virulent"]
    )
    save: Save = "fortitude"
    stages: Annotated[tuple[Pf2eStage, ...], Field(min_length=1, max_length=MOST_STAGES)]

    form_order: ClassVar[tuple[str, ...]] = ("name", "kind", "level", "traits", "save", "dc", "onset", "max_duration")


@schema
class Pf2eModifier(events.D20Modifier):
    category: Annotated[Literal["item", "status", "circumstance"], AnyCase] | None = Field(
        default=None, description="Of each, only the best bonus and the worst penalty count."
    )
    against: Kind | None = Field(default=None, title="Only against")

    def gives(self) -> list[str]:
        words = super().gives()
        if self.bonus and words and self.category:
            words.insert(1, self.category)
        return [*words, f"against {self.against}"] if words and self.against else words


@schema
class Pf2eTreatment(events.CarerTreatment):
    """A carer's Medicine check, which helps or hinders the next save."""

    carer: CharacterId = Field()

    dialog: ClassVar[events.Dialog] = replace(
        events.Treatment.dialog, hint="A Medicine check that helps the next save. It passes no time by itself."
    )
    needs: ClassVar[str] = (
        "Medicine can be tried once before each save, by a carer who is fit to, and never on a curse."
    )


@schema
class Pf2eCounteract(events.Care):
    """A spell or an item that may end an affliction outright."""

    type: Literal["counteract"] = "counteract"
    carer: CharacterId = Field(title="By")
    disease: DiseaseId
    rank: Annotated[int, Field(ge=0, le=50)] = Field(description="Of the spell, or half the item's level, rounded up.")

    dialog: ClassVar[events.Dialog] = events.Dialog(
        "Counteract", "Counteract", buttons=(events.Opener("Counteract", events.Place.ILLNESS),)
    )
    needs: ClassVar[str] = "Counteracting needs a living patient who has that affliction, and a caster who is fit to."
    is_open_to_players: ClassVar[bool] = False
    skill: ClassVar[str] = "counteract"

    def sentence(self, narrator: events.Narrator) -> str:
        return self._sentence_about(narrator.disease(self.disease), narrator)

    def sentence_for_players(self, narrator: events.PlayerNarrator) -> str:
        return self._sentence_about("affliction", narrator)

    def _sentence_about(self, illness: str, narrator: events.Narrator) -> str:
        whose = f"{narrator.character(self.character)}’s {illness}"
        return f"{narrator.character(self.carer)} tries to counteract {whose}, at rank {self.rank}"


def _elixir(name: str, bonus: int, against: str, duration: str) -> events.Preset:
    return {"name": name, "bonus": bonus, "category": "item", "against": against, "duration": duration}


# Sheets


class Infection(afflictions.Infection, frozen=True, kw_only=True):
    disease: Pf2eAffliction
    first_stage: int = 1  # The one that its onset leads to.
    treatment: int | None = None
    has_succeeded: bool = False  # Against a virulent affliction: the first of two in a row.
    saves: int = 0
    damage_rolls: int = 0

    @property
    def present(self) -> Pf2eStage | None:
        return self.disease.stages[self.stage - 1] if self.stage else None

    @property
    def due(self) -> int | None:
        return self.timer if self.ends is None else earlier(self.timer, self.ends)


class Sheet(afflictions.Sheet[Infection], frozen=True, kw_only=True):
    level: int = 1
    mastered: tuple[str, ...] = ()
    lingering: tuple[str, ...] = ()

    def feels_time(self) -> bool:
        return bool(self.infections or self.lingering)

    def gist(self, now: int) -> Self:
        infections = tuple(replace(one, periods=0, saves=0, damage_rolls=0) for one in self.infections)
        return replace(super().gist(now), infections=infections)

    def given(self) -> frozenset[str]:
        """Their conditions from every source, some of which may be outdone by others."""
        given = self.lingering
        for infection in self.infections:
            if infection.stage:
                given += infection.disease.stages[infection.stage - 1].conditions
        return frozenset(given)

    def conditions(self) -> Mapping[str, int]:
        return _worst(self.given())

    def settled(self, now: int) -> Self:
        """With what their stages give lingering, and dead if that is doom."""
        given = self.given()
        sheet = replace(self, lingering=_left_by(given))
        return sheet.die(now) if _worst(given).get("doomed", 0) >= DOOM else sheet


class SheetFacts(Facts, frozen=True):
    level: int
    conditions: tuple[str, ...]

    def chips(self) -> list[Chip]:
        conditions = map(_condition, self.conditions)
        return [Chip(str(one), CONDITIONS[one.name].format(value=one.value)) for one in conditions]


class InfectionFacts(Facts, frozen=True):
    dc: int
    kind: str
    treatment: int | None
    one_success: bool  # Of the two in a row that a virulent affliction needs.
    has_save: bool
    ends: int | None  # By a maximum duration that is not dice, which only the GM may see.


Turn = turn.Turn[Sheet, Pf2eSettings]


# Checks


class Target(Struct, frozen=True, gc=False):
    dc: int
    outlevels: bool  # The affliction has incapacitation, and the character's level is higher.
    is_mastered: bool


class Reach(Struct, frozen=True, gc=False):
    dc: int
    ranks_above: int  # How far the affliction's rank is above that of the attempt.


@lru_cache(8192)
def _judge_save(total: float, face: int, target: Target) -> Verdict[Degree]:
    rolled = degree(total, face, target.dc)
    final = moved(rolled, target.outlevels or (target.is_mastered and rolled is Degree.SUCCESS))
    if final is rolled:
        return final.verdict(final)
    return final.verdict(final, " (by incapacitation)" if target.outlevels else " (a mastered save)")


def _judge_treatment(total: float, face: int, dc: int) -> Verdict[int]:
    result = degree(total, face, dc)
    bonus = TREATMENT_BONUS[result]
    return result.verdict(bonus, f", {halves.signed(bonus)} on the next save" if bonus else "")


def _judge_counteract(total: float, face: int, reach: Reach) -> Verdict[bool]:
    result = degree(total, face, reach.dc)
    ranks = RANKS_ABOVE[result]
    if ranks is not None and reach.ranks_above <= ranks:
        return replace(result.verdict(True, ", counteracted"), tone="good")
    return replace(result.verdict(False, ", but the rank is too low" if result >= Degree.SUCCESS else ""), tone="bad")


@lru_cache(1024)
def _judge_damage(total: float, _faces: int, type_: str) -> Verdict[Harm]:
    harm = Harm(max(0, int(total)), type_)
    return Verdict(harm, str(harm), "bad")


def _terms(roller: Sheet, score: str) -> Terms:
    return _hindered(score, roller.score(score), roller.given())


@lru_cache(4096, typed=True)
def _hindered(score: str, points: float, conditions: frozenset[str]) -> Terms:
    """A score, and the worst status penalty to it from these conditions."""
    hindrances = ("sickened", "frightened", *HINDRANCES[score])
    penalties = (
        Term(name, -(UNCONSCIOUS_PENALTY if name == "unconscious" else value), "status")
        for name, value in _worst(conditions).items()
        if name in hindrances
    )
    return (Term(score.capitalize(), points), *stacked(penalties))


def _save(sheet: Sheet, kind: CheckKind, infection: Infection, turn: Turn, occasion: str | None = None) -> Degree:
    disease = infection.disease
    terms = _terms(sheet, disease.save)
    if infection.treatment:
        terms += (Term("treatment", infection.treatment, "circumstance"),)
    outlevels = "incapacitation" in disease.traits and sheet.level > disease.level
    target = Target(infection.dc, outlevels, disease.save in sheet.mastered)
    return turn.ask(sheet, kind, infection, D20, terms, _judge_save, target, dc=target.dc, occasion=occasion)


def _stages_from(sheet: Sheet, dose: Infection, turn: Turn) -> int:
    """By the save against an exposure."""
    return max(0, STAGES_GAINED[_save(sheet, EXPOSURE, replace(dose, own_dc=exposure_dc(turn.scene)), turn)])


def _take_damage(sheet: Sheet, infection: Infection, stage: Pf2eStage, turn: Turn) -> Infection:
    for damage in map(_damage, stage.damage):
        if not damage.amount.sizes:
            harm = Harm(int(damage.amount.constant), damage.type)
        else:
            occasion = f"{infection.origin}.{infection.damage_rolls}"
            harm = turn.ask(sheet, DAMAGE, infection, damage.amount, (), _judge_damage, damage.type, occasion=occasion)
            infection = replace(infection, damage_rolls=infection.damage_rolls + 1)
        turn.hurt(infection, harm)
    return infection


class Pf2e(AfflictionSystem[Sheet, Infection, Pf2eAffliction, Pf2eSettings]):
    name = "pf2e"
    title = "Pathfinder 2e"
    summary = "Diseases, poisons and curses as the remastered rules play them. Paste a stat block to add one."
    notice = (
        "Plaguebook is unofficial, and not endorsed by Paizo Inc. These rules and the starter afflictions are based on "
        "Player Core, Player Core 2 and GM Core, under the ORC License. See Notices in the manual."
    )
    epidemic = "scarlet-fever"
    own_events = (
        Pf2eCharacter,
        Pf2eAffliction,
        afflictions.AfflictionExposure,
        Pf2eModifier,
        afflictions.AfflictionDiagnosis,
        Pf2eTreatment,
        Pf2eCounteract,
    )
    check_kinds = (EXPOSURE, PROGRESSION, DAMAGE, DIAGNOSIS, TREATMENT, COUNTERACT)
    hardiness = Hardiness(weak=4, typical=7, hardy=10)
    usual_modifiers = (
        _elixir("Antiplague", 2, "disease", "24 hours"),
        _elixir("Antiplague", 3, "disease", "24 hours"),
        _elixir("Antiplague", 4, "disease", "1 week"),
        _elixir("Antidote", 2, "poison", "6 hours"),
        _elixir("Antidote", 3, "poison", "6 hours"),
        _elixir("Antidote", 4, "poison", "6 hours"),
        {"name": "Guidance", "bonus": 1, "category": "status", "duration": "1 round"},
        {"name": "Heroism", "bonus": 1, "category": "status", "duration": "10 minutes"},
    )
    settings = Pf2eSettings()
    sheet_class = Sheet
    infection_class = Infection

    # Catching it

    def infects(self, sheet: Sheet, dose: Infection, turn: Turn) -> bool:
        return _stages_from(sheet, dose, turn) > 0

    def expose(self, sheet: Sheet, dose: Infection, turn: Turn) -> Sheet:
        if sheet.infection(dose.disease.id) and not self.adds_up(dose):
            return sheet
        return self._dose(sheet, dose, _stages_from(sheet, dose, turn), turn)

    def expose_unaware(self, sheet: Sheet, dose: Infection, turn: Turn) -> Sheet:
        stages = _stages_from(sheet, dose, turn)
        if not stages:
            return sheet
        sheet = sheet.brought_to_light(dose.disease.id)
        is_spared = sheet.is_immune(dose.disease.id, turn.now) or not self.adds_up(dose)
        return sheet if is_spared else self._dose(sheet, dose, stages, turn)

    def adds_up(self, dose: Infection) -> bool:
        return dose.disease.kind == "poison"

    def _dose(self, sheet: Sheet, dose: Infection, stages: int, turn: Turn) -> Sheet:
        infection = sheet.infection(dose.disease.id)
        if not stages:
            return sheet
        if infection is None:
            return self.incubate(sheet, replace(dose, first_stage=stages), turn)
        if not infection.stage:
            return sheet.swap(infection, replace(infection, first_stage=infection.first_stage + stages))
        return self._enter(sheet, infection, replace(infection, has_succeeded=False), infection.stage + stages, turn)

    # Its course

    def due(self, sheet: Sheet, scene: Scene[Pf2eSettings], now: int) -> int | None:
        first = nights.next_night(sheet.id, scene, now) if sheet.lingering else None
        for infection in sheet.infections:
            first = earlier(first, infection.due)
        return first

    def sleep(self, sheet: Sheet, now: int) -> Sheet:
        return replace(sheet, lingering=_slept_off(sheet.lingering)).settled(now)

    def advance(self, sheet: Sheet, turn: Turn) -> Sheet:
        infection = in_order_of_checks([one for one in sheet.infections if one.due == turn.now], turn.scene)[0]
        if infection.ends == turn.now:
            return turn.recover(sheet, infection)
        if not infection.stage:
            return self._enter(sheet, infection, infection, infection.first_stage, turn)
        result = _save(sheet, PROGRESSION, infection, turn, f"{infection.origin}.{infection.saves}")
        change = STAGES_GAINED[result]
        is_virulent = "virulent" in infection.disease.traits
        is_first_success = is_virulent and result is Degree.SUCCESS and not infection.has_succeeded
        if is_virulent and change < 0:
            change = 0 if is_first_success else -1
        saved = replace(infection, saves=infection.saves + 1, treatment=None, has_succeeded=is_first_success)
        return self._enter(sheet, infection, saved, infection.stage + change, turn)

    def _enter(self, sheet: Sheet, old: Infection, new: Infection, aim: int, turn: Turn) -> Sheet:
        """Put `new` in the place of `old`, entering a stage even if that is the one that it was at."""
        number = ladders.reached(new.disease.stages, old.stage, aim)
        if number < 1:
            return turn.recover(sheet, old)
        stage = new.disease.stages[number - 1]
        index = sheet.place_of(old)
        # It comes to light before its damage is rolled, since the player is told of that.
        sheet = self.noticed(sheet.swap(old, replace(new, stage=number, timer=None))).settled(turn.now)
        if stage.fatal or not sheet.alive:
            return sheet.die(turn.now)
        entered = sheet.infections[index]
        timed = entered if old.stage else self.take_hold(sheet, entered, turn)
        if stage.duration:
            period = turn.period(sheet, timed, stage.duration)
            timed = replace(period.infection, timer=period.ends)
        return sheet.swap(entered, _take_damage(sheet, timed, stage, turn))

    # What others do

    def act(self, sheet: Sheet, event: events.Happening, turn: Turn) -> Sheet | None:
        carer = turn.carer
        if carer is None or not self.can_tend(carer):
            return None
        if isinstance(event, events.Diagnosis):
            return self.diagnose(sheet, carer, turn)
        infection = sheet.infection(event.main_disease() or "")
        if infection is None or not sheet.alive:
            return None
        dc = infection.dc
        if isinstance(event, Pf2eCounteract):
            reach = Reach(dc, (infection.disease.level + 1) // 2 - event.rank)
            ends = turn.ask(
                sheet, COUNTERACT, infection, D20, _terms(carer, "counteract"), _judge_counteract, reach, dc=dc
            )
            return turn.recover(sheet, infection) if ends else sheet
        if infection.disease.kind == "curse" or infection.treatment is not None:
            return None
        bonus = turn.ask(sheet, TREATMENT, infection, D20, _terms(carer, "medicine"), _judge_treatment, dc, dc=dc)
        return sheet.swap(infection, replace(infection, treatment=bonus))

    def can_tend(self, carer: Sheet) -> bool:
        return carer.stopped is None and carer.conditions().keys().isdisjoint(HELPLESS)

    def medicine(self, carer: Sheet, settings: Pf2eSettings) -> Footing:
        return Footing(_terms(carer, "medicine"))

    def treatment(self, patient: Sheet, infection: Infection, carer: str) -> events.Care | None:
        is_known_curse = infection.named and infection.disease.kind == "curse"
        if is_known_curse or infection.treatment is not None:
            return None
        return Pf2eTreatment(character=patient.id, carer=carer, disease=infection.disease.id)

    def is_treatable(self, infection: Infection) -> bool:
        return infection.disease.kind != "curse"

    def set_stage(self, sheet: Sheet, infection: Infection, stage: int, turn: Turn) -> Sheet:
        return self._enter(sheet, infection, infection, stage, turn)

    def edited(self, sheet: Sheet, now: int) -> Sheet:
        return sheet.settled(now)

    def revive(self, sheet: Sheet, turn: Turn) -> Sheet:
        lingering = dict(_worst(sheet.lingering))
        lingering["doomed"] = min(lingering.get("doomed", 0), DOOM - 1)
        return super().revive(replace(sheet, lingering=_spelt(lingering)), turn)

    # What others can tell

    def is_deadly(self, stage: events.Stage) -> bool:
        return stage.fatal or (isinstance(stage, Pf2eStage) and _worst(stage.conditions).get("doomed", 0) >= DOOM)

    def interval(self, infection: Infection) -> Duration | None:
        return (infection.present or infection.disease.stages[0]).duration

    def tells_next_check(self, infection: Infection, *, to_players: bool) -> bool:
        # That the maximum duration comes first is left unsaid if it was rolled, since it would tell of the roll.
        is_cut_off = _known_end(infection) is not None and infection.due == infection.ends
        has_save = infection.timer is not None and not is_cut_off
        return has_save and super().tells_next_check(infection, to_players=to_players)

    def resisting_score(self, disease: Pf2eAffliction) -> str:
        return disease.save

    def hardiness_against(self, disease: Pf2eAffliction) -> Hardiness:
        """Saves and DCs both rise by about four in three levels. One with no level is taken to suit its DC."""
        level = disease.level if disease.level > 0 else max(1, round((disease.dc - 14) * 3 / 4))
        typical = round(self.hardiness.typical + (level - 1) * 4 / 3)
        return Hardiness(typical - 3, typical, typical + 3, {"level": level}, f"at level {level}")

    def sheet_facts(self, sheet: Sheet, settings: Pf2eSettings, *, to_players: bool) -> SheetFacts:
        return SheetFacts(sheet.level, _spelt(sheet.conditions()))

    def infection_facts(self, infection: Infection) -> InfectionFacts:
        return InfectionFacts(
            dc=infection.dc,
            kind=infection.disease.kind,
            treatment=infection.treatment,
            one_success=infection.has_succeeded,
            has_save=infection.timer is not None,
            ends=_known_end(infection),
        )

    def deals_damage(self, infection: Infection) -> bool:
        return infection.present is not None and bool(infection.present.damage)


def _known_end(infection: Infection) -> int | None:
    longest = infection.disease.max_duration
    return infection.ends if longest and not longest.dice else None


SYSTEM = Pf2e()
