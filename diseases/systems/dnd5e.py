"""Fifth edition: a save against exposure, then a repeated one, which can bring exhaustion or drain hit points."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Annotated, ClassVar, Literal, Self

from msgspec.structs import replace
from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer, WithJsonSchema

from diseases import events
from diseases.rules import afflictions, ladders, nights, turn
from diseases.rules.afflictions import MOST_CONDITIONS, AfflictionSystem, Footing, earlier, exposure_dc, later
from diseases.rules.check_kinds import DIAGNOSIS, EXPOSURE, PROGRESSION, CheckKind
from diseases.rules.checks import Verdict
from diseases.rules.facts import Chip, Facts, Track
from diseases.rules.modifiers import Term
from diseases.rules.scenes import Scene
from diseases.rules.sheets import in_order_of_checks
from diseases.rules.system import Hardiness
from diseases.values import fields
from diseases.values.dice import D20, Dice, Edge
from diseases.values.durations import DAY, HOUR, Duration
from diseases.values.fields import MOST_STAGES, Amount, AnyCase, Name, Natural, Positive, Whole, offered, schema, spelt

RECUPERATION = CheckKind(
    "recuperation", "Recuperating from {}", called="{score} save to recuperate from {illness}", takes_modifiers=True
)
DRAIN = CheckKind("drain", "Hit points lost to {}")
RELIEF = CheckKind("relief", "Relief from {}")
_LINES = afflictions.read_conditions("dnd5e")
CONDITIONS = {name: line for name, line in _LINES.items() if not name.startswith("exhaustion")}
DEADLY_EXHAUSTION = 6
# In 2014, from these levels of exhaustion.
CHECKS_SUFFER = 1
SAVES_SUFFER = 3
RECUPERATION_TAKES = 72 * HOUR
RECUPERATION_DC = 15
LONG_REST = "long rest"
NEVER = "never"
_NO_REPEATS = {"every": NEVER}
_NO_SAVES = {"every": NEVER, "no_save": "true"}


def _condition(text: str) -> str:
    if text.lower().startswith("exhaust"):
        raise ValueError("give the level of exhaustion in its own field")
    afflictions.check_condition(text.lower(), CONDITIONS)
    return text.lower()


def _every(text: str) -> str | Duration:
    words = " ".join(text.lower().replace("-", " ").replace("_", " ").split())
    if words in (LONG_REST, NEVER):
        return words
    try:
        return fields.lasting(text)
    except ValueError as error:
        raise ValueError(f"say long rest, never or how long ({error})") from None


Ability = Literal["strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma"]
Score = Literal["constitution", "medicine", "strength", "dexterity", "intelligence", "wisdom", "charisma"]
Exhaustion = Annotated[int, Field(ge=0, le=DEADLY_EXHAUSTION)]
Every = Annotated[
    str | Duration,
    fields.typed(_every),
    PlainSerializer(lambda every: every if isinstance(every, str) else every.text),
    WithJsonSchema({"type": "string", "format": "game-time", "examples": ["24 hours"]}),
]
Edition = Annotated[Literal[2024, 2014], BeforeValidator(lambda year: int(year) if year in ("2024", "2014") else year)]


def _exhausting(levels: int) -> list[events.Preset]:
    return [{"exhaustion": level} for level in range(1, levels + 1)]


@schema
class Dnd5eSettings(events.Settings):
    edition: Edition = Field(default=2024, description="It decides what exhaustion does.")


@schema
class Dnd5eCharacter(events.Character):
    scores: dict[Score, Whole] = Field(default_factory=dict, title="Saving throws, and Medicine")
    exhaustion: Exhaustion = Field(default=0, title="Own exhaustion", description="Not counting any disease's.")
    hit_points: Natural | None = Field(
        default=None, title="Hit point maximum", description="If given, a drain can kill them."
    )


@schema
class Dnd5eStage(afflictions.Stage):
    conditions: Annotated[
        tuple[Annotated[Name, AfterValidator(_condition)], ...], Field(max_length=MOST_CONDITIONS)
    ] = Field(default=(), examples=["poisoned"])
    exhaustion: Exhaustion = 0

    def harms(self) -> list[str]:
        return [f"exhaustion {self.exhaustion}", *self.conditions] if self.exhaustion else list(self.conditions)


@schema
class Dnd5eDisease(afflictions.Affliction):
    save: Annotated[Ability, AnyCase] = "constitution"
    contact_dc: Natural | None = Field(default=None, title="DC by contact", description="If it differs.")
    every: Every = spelt(LONG_REST, title="Repeats every", description="Long rest, never, or a duration.")
    no_save: bool = Field(
        default=False, title="No save helps: each repeat is a failure", json_schema_extra=offered(unless=_NO_REPEATS)
    )
    improves: bool = Field(
        default=False, title="Each success eases it a stage", json_schema_extra=offered(unless=_NO_SAVES)
    )
    successes: Positive | None = Field(
        default=None, title="Successes needed", json_schema_extra=offered("Enough successes cure it", _NO_SAVES)
    )
    dc_drop: Amount | None = Field(
        default=None, title="DC lowered by", json_schema_extra=offered("Each success lowers the DC", _NO_SAVES)
    )
    drain: Amount | None = Field(
        default=None,
        title="Hit points drained",
        json_schema_extra=offered("Each failure lowers the hit point maximum", _NO_REPEATS),
    )
    doses: Positive | None = Field(default=None, title="Doses needed", json_schema_extra=offered("A remedy cures it"))
    stages: Annotated[tuple[Dnd5eStage, ...], Field(min_length=1, max_length=MOST_STAGES)]

    form_order: ClassVar[tuple[str, ...]] = ("name", "save", "dc", "contact_dc", "onset", "every", "max_duration")
    patterns: ClassVar[Mapping[str, events.Preset]] = {
        "Three successes cure it": {"successes": 3, "no_save": False},
        "Each failure adds exhaustion": {"improves": True, "no_save": False, "stages": _exhausting(DEADLY_EXHAUSTION)},
        "It drains hit points until one success": {
            "every": "24 hours",
            "drain": "1d10",
            "successes": 1,
            "no_save": False,
        },
        "It worsens until three doses cure it": {"no_save": True, "doses": 3, "stages": [{}, {}, {}]},
    }

    @property
    def has_saves(self) -> bool:
        return self.every != NEVER and not self.no_save

    @property
    def on_failure(self) -> str:
        results = ["a stage worse"] if len(self.stages) > 1 else []
        if self.drain:
            results.append(f"{self.drain} off the hit point maximum")
        return ", and ".join(results) or "nothing changes"

    @property
    def on_success(self) -> str:
        results = ["a stage better"] if self.improves else []
        if self.dc_drop:
            results.append(f"{self.dc_drop} off the DC, which cures at 0")
        if self.successes:
            results.append("a cure" if self.successes == 1 else f"one of {self.successes} that cure it")
        return ", and ".join(results) or "nothing changes"

    def warnings(self) -> list[str]:
        lowers_dc = self.dc_drop is not None and self.dc_drop.highest > 0
        if self.has_saves and (self.improves or self.successes or lowers_dc):
            return []
        ways = ["its maximum duration"] * bool(self.max_duration) + ["its remedy"] * bool(self.doses)
        return [f"No save can ever cure this. Only {' or '.join([*ways, 'the GM’s cure'])} ends it."]


@schema
class Dnd5eTreatment(events.CarerTreatment):
    """A dose of the disease's remedy. There is no check."""

    dialog: ClassVar[events.Dialog] = events.Dialog(
        "Give a dose",
        "Dose",
        hint="It holds the disease off once, and the last dose cures it. There is no check.",
        buttons=(events.Opener("Give a dose", events.Place.ILLNESS, only="treatable"),),
    )
    needs: ClassVar[str] = "A dose needs a disease that has a remedy, at stage 1 or more, with no other dose at work."

    def _who_is_treated(self, narrator: events.Narrator) -> str:
        giver = f" from {narrator.character(self.carer)}" if self.carer and self.carer != self.character else ""
        return f"{narrator.character(self.character)} takes a dose{giver}"


class Infection(afflictions.Infection, frozen=True, kw_only=True):
    disease: Dnd5eDisease
    dc_dropped: int = 0
    successes: int = 0
    doses: int = 0
    dosed_at: int | None = None  # Of a dose that no repeat has used up.
    drained: int = 0
    repeated_at: int = 0  # Or when stage 1 began.
    resting_since: int = 0  # From when unbroken rest counts towards its next recuperation.
    advantage_until: int | None = None
    repeats: int = 0
    recuperations: int = 0

    @property
    def dc(self) -> int:
        return super().dc - self.dc_dropped

    @property
    def present(self) -> Dnd5eStage | None:
        return self.disease.stages[self.stage - 1] if self.stage else None

    @property
    def exhaustion(self) -> int:
        return self.disease.stages[self.stage - 1].exhaustion if self.stage else 0

    def postponed(self, seconds: int) -> Self:
        return replace(
            super().postponed(seconds),
            dosed_at=later(self.dosed_at, seconds),
            repeated_at=self.repeated_at + seconds,
            resting_since=self.resting_since + seconds,
            advantage_until=later(self.advantage_until, seconds),
        )


class Sheet(afflictions.Sheet[Infection], frozen=True, kw_only=True):
    exhaustion: int = 0
    hit_points: int | None = None

    def feels_time(self) -> bool:
        return bool(self.infections or self.exhaustion)

    def gist(self, now: int) -> Self:
        infections = tuple(_gist(one, self, now) for one in self.infections)
        return replace(super().gist(now), infections=infections)

    @property
    def total_exhaustion(self) -> int:
        total = self.exhaustion
        for infection in self.infections:
            total += infection.exhaustion
        return min(DEADLY_EXHAUSTION, total)

    @property
    def drained(self) -> int:
        return sum(one.drained for one in self.infections)

    @property
    def is_drained_dry(self) -> bool:
        return bool(self.hit_points) and self.drained >= (self.hit_points or 0)

    def conditions(self) -> list[str]:
        return sorted({condition for one in self.infections if one.present for condition in one.present.conditions})

    def settled(self, now: int) -> Self:
        return self.die(now) if self.total_exhaustion >= DEADLY_EXHAUSTION or self.is_drained_dry else self


def _gist(infection: Infection, sheet: Sheet, now: int) -> Infection:
    has_advantage = infection.advantage_until is not None and now <= infection.advantage_until
    return replace(
        infection,
        periods=0,
        repeats=0,
        recuperations=0,
        successes=infection.successes if infection.disease.successes else 0,
        drained=infection.drained if sheet.hit_points else 0,
        advantage_until=infection.advantage_until if has_advantage else None,
    )


class SheetFacts(Facts, frozen=True):
    total_exhaustion: int
    drained: int
    hit_points: int | None
    conditions: list[str]
    edition: int

    def chips(self) -> list[Chip]:
        return [Chip(name, CONDITIONS[name]) for name in self.conditions]

    def track(self) -> Track | None:
        level = self.total_exhaustion
        if not level:
            return None
        if self.edition == 2014:
            line = " ".join(_LINES[f"exhaustion-2014-{reached}"] for reached in range(1, level + 1))
        else:
            line = _LINES["exhaustion-2024"].format(penalty=2 * level, feet=5 * level)
        return Track("Exhaustion", level, DEADLY_EXHAUSTION, line)


class InfectionFacts(Facts, frozen=True):
    dc: int
    successes: int
    successes_needed: int | None
    doses: int
    doses_needed: int | None
    is_dosed: bool  # So its next repeat does nothing.
    advantage_until: int | None


Turn = turn.Turn[Sheet, Dnd5eSettings]

SUCCESS = Verdict(True, "success", "good")
FAILURE = Verdict(False, "failure", "bad")


def _judge_save(total: float, _face: int, dc: int) -> Verdict[bool]:
    return SUCCESS if total >= dc else FAILURE


def _judge_drain(total: float, _faces: int, _target: None) -> Verdict[int]:
    points = max(0, int(total))
    return Verdict(points, f"hit point maximum −{points}", "bad")


def _judge_relief(total: float, _faces: int, _target: None) -> Verdict[int]:
    points = max(0, int(total))
    return Verdict(points, f"DC −{points}", "good")


def _footing(roller: Sheet, score: str, settings: Dnd5eSettings, suffers_from: int) -> Footing:
    return _exhausted(score, roller.score(score), roller.total_exhaustion, settings.edition, suffers_from)


@lru_cache(1024, typed=True)
def _exhausted(score: str, points: float, level: int, edition: int, suffers_from: int) -> Footing:
    own = Term(score.capitalize(), points)
    if edition == 2024:
        return Footing((own, Term("exhaustion", -2 * level)))
    return Footing((own,), ("disadvantage",) if level >= suffers_from else ())


def _save(sheet: Sheet, kind: CheckKind, about: Infection, dc: int, turn: Turn, occasion: str | None = None) -> bool:
    score = "constitution" if kind is RECUPERATION else about.disease.save
    footing = _footing(sheet, score, turn.scene.settings, SAVES_SUFFER)
    edges: tuple[Edge, ...] = footing.edges
    if kind is PROGRESSION and about.advantage_until is not None and turn.now <= about.advantage_until:
        edges += ("advantage",)
    return turn.ask(sheet, kind, about, D20, footing.terms, _judge_save, dc, dc=dc, edges=edges, occasion=occasion)


def _due(sheet: Sheet, infection: Infection, scene: Scene[Dnd5eSettings]) -> int | None:
    """Its onset, or else the first of its end, its recuperation and its repeat."""
    due = infection.timer
    if not infection.stage:
        return due
    if sheet.id in scene.resting:
        if infection.disease.every == LONG_REST:
            due = nights.next_night(sheet.id, scene, max(infection.repeated_at, scene.start))
        if infection.disease.has_saves:
            due = earlier(due, infection.resting_since + RECUPERATION_TAKES)
    return due if infection.ends is None else earlier(due, infection.ends)


def _recuperates(sheet: Sheet, infection: Infection, turn: Turn) -> bool:
    is_time = infection.resting_since + RECUPERATION_TAKES == turn.now
    return is_time and infection.disease.has_saves and sheet.id in turn.scene.resting


def _wound_up(sheet: Sheet, infection: Infection, turn: Turn) -> Infection:
    """With the time until its next repeat started."""
    every = infection.disease.every
    if isinstance(every, str):
        return replace(infection, repeated_at=turn.now, timer=None)
    period = turn.period(sheet, infection, every)
    return replace(period.infection, repeated_at=turn.now, timer=max(period.ends, turn.now + 1))


def _amount(sheet: Sheet, kind: CheckKind, infection: Infection, amount: Dice | None, turn: Turn) -> int:
    if amount is None or not amount.sizes:
        return int(amount.constant) if amount else 0
    judge = _judge_drain if kind is DRAIN else _judge_relief
    return turn.ask(sheet, kind, infection, amount, (), judge, None, occasion=_occasion(infection))


def _occasion(infection: Infection) -> str:
    return f"{infection.origin}.{infection.repeats}"


def _recuperate(sheet: Sheet, infection: Infection, turn: Turn) -> Sheet:
    occasion = f"{infection.origin}.{infection.recuperations}"
    rested = replace(infection, resting_since=turn.now, recuperations=infection.recuperations + 1)
    if _save(sheet, RECUPERATION, infection, RECUPERATION_DC, turn, occasion):
        rested = replace(rested, advantage_until=turn.now + DAY)
    return sheet.swap(infection, rested)


def _can_be_dosed(infection: Infection, now: int) -> bool:
    if not (infection.disease.doses and infection.stage):
        return False
    return infection.dosed_at is None or (infection.disease.every == NEVER and now >= infection.dosed_at + DAY)


class Dnd5e(AfflictionSystem[Sheet, Infection, Dnd5eDisease, Dnd5eSettings]):
    name = "dnd5e"
    title = "Fifth edition"
    summary = "A save after each long rest, with exhaustion, drained hit points and remedies."
    notice = (
        "Plaguebook is unofficial. These rules and the starter diseases are adapted from the System Reference "
        "Documents 5.1 and 5.2.1 by Wizards of the Coast LLC, under CC BY 4.0. See Notices in the manual."
    )
    epidemic = "cackle-fever"
    own_events = (
        Dnd5eCharacter,
        Dnd5eDisease,
        afflictions.AfflictionExposure,
        afflictions.AfflictionDiagnosis,
        Dnd5eTreatment,
    )
    check_kinds = (EXPOSURE, PROGRESSION, RECUPERATION, DRAIN, RELIEF, DIAGNOSIS)
    hardiness = Hardiness(weak=0, typical=2, hardy=6, traits={"hit_points": 30}, remark="with 30 hit points")
    editions = (2024, 2014)
    usual_modifiers = (
        {"name": "Bless", "bonus": "1d4", "duration": "1 minute"},
        {"name": "Bane", "bonus": "-1d4", "duration": "1 minute"},
        {"name": "Aura of Protection", "bonus": 3},
        {"name": "Good care", "edge": "advantage", "duration": "24 hours"},
        {"name": "Squalor", "edge": "disadvantage"},
    )
    settings = Dnd5eSettings()
    sheet_class = Sheet
    infection_class = Infection

    def starters_for(self, settings: Dnd5eSettings) -> Sequence[events.Disease]:
        return self.read_starters("dnd5e-2014") if settings.edition == 2014 else self.starters

    # Catching it

    def infects(self, sheet: Sheet, dose: Infection, turn: Turn) -> bool:
        given = dose.disease.contact_dc if dose.caught_from else exposure_dc(turn.scene)
        return not _save(sheet, EXPOSURE, dose, dose.dc if given is None else given, turn)

    def expose(self, sheet: Sheet, dose: Infection, turn: Turn) -> Sheet:
        if sheet.infection(dose.disease.id) or not self.infects(sheet, dose, turn):
            return sheet
        return self.incubate(sheet, dose, turn)

    # Its course

    def due(self, sheet: Sheet, scene: Scene[Dnd5eSettings], now: int) -> int | None:
        first = nights.next_night(sheet.id, scene, now) if sheet.exhaustion else None
        for infection in sheet.infections:
            first = earlier(first, _due(sheet, infection, scene))
        return first

    def sleep(self, sheet: Sheet, now: int) -> Sheet:
        return replace(sheet, exhaustion=max(0, sheet.exhaustion - 1))

    def advance(self, sheet: Sheet, turn: Turn) -> Sheet:
        due = [one for one in sheet.infections if _due(sheet, one, turn.scene) == turn.now]
        infection = in_order_of_checks(due, turn.scene)[0]
        if not infection.stage:
            return self.set_stage(sheet, infection, 1, turn)
        if infection.ends == turn.now:
            return turn.recover(sheet, infection)
        if _recuperates(sheet, infection, turn):
            return _recuperate(sheet, infection, turn)
        return self._repeat(sheet, infection, turn)

    def _repeat(self, sheet: Sheet, old: Infection, turn: Turn) -> Sheet:
        disease = old.disease
        new = replace(old, repeats=old.repeats + 1, dosed_at=None)
        if old.dosed_at is None:
            if disease.has_saves and _save(sheet, PROGRESSION, old, old.dc, turn, _occasion(old)):
                dropped = old.dc_dropped + _amount(sheet, RELIEF, old, disease.dc_drop, turn)
                new = replace(new, successes=old.successes + 1, dc_dropped=dropped, stage=old.stage - disease.improves)
                if not new.stage or (disease.dc_drop and new.dc <= 0) or new.successes == disease.successes:
                    return turn.recover(sheet, old)
            else:
                drained = old.drained + _amount(sheet, DRAIN, old, disease.drain, turn)
                new = replace(new, drained=drained, stage=ladders.reached(disease.stages, old.stage, old.stage + 1))
        return _moved(sheet, old, _wound_up(sheet, new, turn), turn)

    def spend(self, sheet: Sheet, scene: Scene[Dnd5eSettings]) -> Sheet:
        if sheet.id in scene.resting:
            return sheet
        return replace(sheet, infections=tuple(_up_and_about(sheet.infections, scene.end)))

    # What others do

    def act(self, sheet: Sheet, event: events.Happening, turn: Turn) -> Sheet | None:
        if isinstance(event, events.Diagnosis):
            return self.diagnose(sheet, turn.carer, turn) if turn.carer else None
        infection = sheet.infection(event.main_disease() or "")
        if not (sheet.alive and infection and _can_be_dosed(infection, turn.now)):
            return None
        if infection.doses + 1 == infection.disease.doses:
            return turn.recover(sheet, infection)
        return sheet.swap(infection, replace(infection, doses=infection.doses + 1, dosed_at=turn.now))

    def medicine(self, carer: Sheet, settings: Dnd5eSettings) -> Footing:
        footing = _footing(carer, "medicine", settings, CHECKS_SUFFER)
        return replace(footing, edges=("disadvantage",)) if "poisoned" in carer.conditions() else footing

    def treatment(self, patient: Sheet, infection: Infection, carer: str) -> events.Care | None:
        # Which remedy an illness has, if any, is not known until it is named.
        is_at_work = infection.dosed_at is not None and infection.disease.every != NEVER
        if not (infection.named and infection.disease.doses and infection.stage) or is_at_work:
            return None
        return Dnd5eTreatment(character=patient.id, carer=carer, disease=infection.disease.id)

    def is_treatable(self, infection: Infection) -> bool:
        return bool(infection.disease.doses)

    def set_stage(self, sheet: Sheet, infection: Infection, stage: int, turn: Turn) -> Sheet:
        new = replace(infection, stage=ladders.reached(infection.disease.stages, infection.stage, stage))
        if not infection.stage:
            new = _wound_up(sheet, self.take_hold(sheet, replace(new, resting_since=turn.now), turn), turn)
        return _moved(sheet, infection, new, turn)

    def cure(self, sheet: Sheet, infection: Infection, turn: Turn) -> Sheet:
        left = infection.exhaustion if infection.disease.improves else 0
        return replace(turn.recover(sheet, infection), exhaustion=sheet.exhaustion + left)

    def edited(self, sheet: Sheet, now: int) -> Sheet:
        return sheet.settled(now)

    def revive(self, sheet: Sheet, turn: Turn) -> Sheet:
        """Drained hit points come back, and exhaustion is taken off until they can bear it: their own first."""
        if sheet.is_drained_dry:
            sheet = replace(sheet, infections=tuple(replace(one, drained=0) for one in sheet.infections))
        while sheet.total_exhaustion >= DEADLY_EXHAUSTION:
            if sheet.exhaustion:
                sheet = replace(sheet, exhaustion=sheet.exhaustion - 1)
                continue
            worst = max(sheet.infections, key=lambda one: one.exhaustion)
            sheet = sheet.swap(worst, replace(worst, stage=worst.stage - 1) if worst.stage > 1 else None)
        return super().revive(sheet, turn)

    # What others can tell

    def is_deadly(self, stage: events.Stage) -> bool:
        return stage.fatal or (isinstance(stage, Dnd5eStage) and stage.exhaustion >= DEADLY_EXHAUSTION)

    def killer(self, dead: Sheet) -> Infection | None:
        if dead.is_drained_dry:
            return max(dead.infections, key=lambda one: one.drained)
        exhausting = [one for one in dead.infections if one.exhaustion and dead.total_exhaustion >= DEADLY_EXHAUSTION]
        return super().killer(dead) or max(exhausting, key=lambda one: one.exhaustion, default=None)

    def shows(self, infection: Infection) -> bool:
        return infection.drained > 0 or super().shows(infection)

    def interval(self, infection: Infection) -> Duration | None:
        every = infection.disease.every
        return None if isinstance(every, str) else every

    def tells_next_check(self, infection: Infection, *, to_players: bool) -> bool:
        is_over = infection.stage > 0 and infection.disease.every == NEVER
        return not is_over and super().tells_next_check(infection, to_players=to_players)

    def resisting_score(self, disease: Dnd5eDisease) -> str:
        return disease.save

    def sheet_facts(self, sheet: Sheet, settings: Dnd5eSettings, *, to_players: bool) -> SheetFacts:
        hit_points = sheet.hit_points or None
        return SheetFacts(sheet.total_exhaustion, sheet.drained, hit_points, sheet.conditions(), settings.edition)

    def infection_facts(self, infection: Infection) -> InfectionFacts:
        disease = infection.disease
        has_advantage = infection.advantage_until is not None and infection.repeated_at < infection.advantage_until
        return InfectionFacts(
            dc=infection.dc,
            successes=infection.successes,
            successes_needed=disease.successes,
            doses=infection.doses,
            doses_needed=disease.doses,
            is_dosed=infection.dosed_at is not None and disease.every != NEVER,
            advantage_until=infection.advantage_until if has_advantage else None,
        )


def _moved(sheet: Sheet, old: Infection, new: Infection, turn: Turn) -> Sheet:
    sheet = sheet.swap(old, new).settled(turn.now)
    return sheet.die(turn.now) if new.present and new.present.fatal else sheet


def _up_and_about(infections: Sequence[Infection], until: int) -> Iterator[Infection]:
    for infection in infections:
        yield replace(infection, resting_since=until) if infection.stage else infection


SYSTEM = Dnd5e()
