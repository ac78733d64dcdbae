"""Pestilence: one pool of points drives all of a character's diseases, and moves at each extended rest."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Annotated, ClassVar, Literal

from msgspec.structs import replace
from pydantic import Field

from diseases import events
from diseases.rules import nights, sheets, turn
from diseases.rules.check_kinds import EXPOSURE, PROGRESSION, CheckKind
from diseases.rules.checks import Verdict
from diseases.rules.facts import Facts
from diseases.rules.modifiers import Term
from diseases.rules.scenes import Scene
from diseases.rules.sheets import in_order_of_checks
from diseases.rules.system import Hardiness, System
from diseases.values import durations
from diseases.values.dice import D20, Dice
from diseases.values.durations import DAY
from diseases.values.fields import MOST_STAGES, Amount, Jump, Name, Natural, Whole, schema, spelt, worded

POINTS = CheckKind("points", "Points from {}", bare_title="Points from treatment")
MALADY_PENALTY = -10
MARGIN_PER_POINT = 5
OWN_UNLESS_GIVEN = "The disease's own, unless given."
_DISEASES_OWN = worded(when_empty="the disease’s own")


@schema
class PestilenceSettings(events.Settings):
    extended_rest: Jump = spelt("8h", description="How long a rest must be to bring a check.")


@schema
class PestilenceCharacter(events.Character):
    scores: dict[Literal["resilience"], Whole] = Field(default_factory=dict)
    maladies: Annotated[tuple[Name, ...], Field(max_length=50)] = Field(
        default=(), title="Other maladies", description="Each is −10 on exposure.", examples=["cracked rib, poisoned"]
    )


@schema
class PestilenceStage(events.Stage):
    lowest: Natural = Field(alias="from", title="From Pestilence", json_schema_extra=worded("lowest pool"))
    crisis: bool = Field(default=False, description="A success here cures.")


@schema
class PestilenceDisease(events.Disease):
    exposure_dc: Natural = Field(title="Exposure DC")
    points: Amount = Field(title="Pestilence on exposure", json_schema_extra=worded("points on exposure"))
    dc: Natural = Field(title="Progression DC")
    interval_factor: Natural = Field(default=0, description="Each failure raises the DC by this much.")
    stages: Annotated[tuple[PestilenceStage, ...], Field(min_length=1, max_length=MOST_STAGES)]

    def __post_init__(self) -> None:
        super().__post_init__()
        if any(one.lowest >= following.lowest for one, following in pairwise(self.stages)):
            raise ValueError("each stage's “from” must be higher than the one before")


@schema
class PestilenceExposure(events.Exposure):
    dc: Natural | None = Field(default=None, title="DC", description=OWN_UNLESS_GIVEN, json_schema_extra=_DISEASES_OWN)
    points: Amount | None = Field(default=None, description=OWN_UNLESS_GIVEN, json_schema_extra=_DISEASES_OWN)


@schema
class PestilenceTreatment(events.Treatment):
    points: Amount = spelt(0, title="Pestilence removed", json_schema_extra=worded("points removed"))
    refresh: bool = Field(default=False, title="Symptoms follow at once")

    dialog: ClassVar[events.Dialog] = replace(events.Treatment.dialog, suggested={"points": 1})
    needs: ClassVar[str] = "A treatment needs a living patient who has a disease."


@schema
class PestilenceRuling(events.Ruling):
    pestilence: Natural | None = Field(default=None, title="Pestilence pool", json_schema_extra=worded("pool"))


class Infection(sheets.Infection, frozen=True, kw_only=True):
    disease: PestilenceDisease
    dc_rise: int = 0
    lurks: bool = False  # It stays unseen until stage 1. Under revision 1 it showed at once.

    @property
    def dc(self) -> int:
        return self.disease.dc + self.dc_rise


class Sheet(sheets.Sheet[Infection], frozen=True, kw_only=True):
    maladies: tuple[str, ...] = ()
    pool: int = 0
    unfelt: int = 0  # Points from secret exposures, which players do not see until symptoms next follow the pool.

    @property
    def felt(self) -> int:
        return max(0, self.pool - self.unfelt)

    def as_known(self) -> Sheet:
        return replace(super().as_known(), pool=self.felt if self.seen_infections() else 0, unfelt=0)

    def with_pool(self, pool: int, felt: int) -> Sheet:
        return replace(self, pool=pool, unfelt=pool - min(pool, felt))


class SheetFacts(Facts, frozen=True):
    pestilence: int | None  # None for a player who has an unknown illness.
    maladies: tuple[str, ...]


class InfectionFacts(Facts, frozen=True):
    dc: int


Turn = turn.Turn[Sheet, PestilenceSettings]

AVOIDS = Verdict(False, "avoids it", "good")
CATCHES = Verdict(True, "failed", "bad")
WORSENS = Verdict(1, "failed, +1 Pestilence", "bad")


def _judge_exposure(total: float, face: int, dc: int) -> Verdict[bool]:
    return AVOIDS if total >= dc or face == 20 else CATCHES


@lru_cache(4096)
def _judge_progression(total: float, _face: int, dc: int) -> Verdict[int]:
    if total < dc:
        return WORSENS
    points = 1 + int(total - dc) // MARGIN_PER_POINT
    return Verdict(-points, f"success, −{points} Pestilence", "good")


@lru_cache(1024)
def _judge_points(total: float, _faces: int, gained: bool) -> Verdict[int]:
    points = max(0, int(total))
    if gained:
        return Verdict(points, f"+{points} Pestilence", "bad")
    return Verdict(points, f"−{points} Pestilence", "good")


def _amount(sheet: Sheet, points: Dice, about: Infection | None, turn: Turn, *, gained: bool) -> int:
    if not points.count:
        return int(points.constant)
    return turn.ask(sheet, POINTS, about, points, (), _judge_points, gained)


def _occasion(turn: Turn) -> str:
    """A check is named after the event that calls for it, and which night of a long rest."""
    first = nights.first_night(turn.scene, turn.scene.settings.extended_rest.seconds)
    night = max(0, turn.now - first) // DAY
    return f"{turn.scene.seq}.{night}"


def _nightly_checks(sheet: Sheet, turn: Turn) -> Sheet:
    terms = (Term("Resilience", sheet.score("resilience")),)
    occasion = _occasion(turn)
    infections = in_order_of_checks(sheet.infections, turn.scene)
    changes = [
        turn.ask(sheet, PROGRESSION, one, D20, terms, _judge_progression, one.dc, dc=one.dc, occasion=occasion)
        for one in infections
    ]
    sheet = replace(sheet, pool=max(0, sheet.pool + max(changes)))
    for infection, change in zip(infections, changes, strict=True):
        if change > 0:
            rise = infection.dc_rise + infection.disease.interval_factor
            sheet = sheet.swap(infection, replace(infection, dc_rise=rise))
        elif infection.stage and infection.disease.stages[infection.stage - 1].crisis:
            sheet = turn.recover(sheet, infection, occasion)
    return sheet


def _stage(disease: PestilenceDisease, pool: int, *, may_kill: bool) -> int:
    reached = 0
    for number, stage in enumerate(disease.stages, 1):
        if stage.lowest <= pool and (may_kill or not stage.fatal):
            reached = number
    return reached


def _follow_pool(sheet: Sheet, turn: Turn, *, may_kill: bool) -> Sheet:
    if not sheet.pool:
        for infection in sheet.infections:
            sheet = turn.recover(sheet, infection, _occasion(turn))
    staged = [replace(one, stage=_stage(one.disease, sheet.pool, may_kill=may_kill)) for one in sheet.infections]
    sheet = replace(sheet, infections=tuple(staged), pool=sheet.pool if staged else 0, unfelt=0)
    for infection in staged:
        if infection.stage and infection.disease.stages[infection.stage - 1].fatal:
            return sheet.die(turn.now)
    return sheet


class Pestilence(System[Sheet, Infection, PestilenceDisease, PestilenceSettings]):
    name = "pestilence"
    title = "Pestilence"
    summary = "One pool of points drives every disease. A d20 check after each night's rest."
    epidemic = "barrow-lung"
    own_events = (PestilenceCharacter, PestilenceDisease, PestilenceExposure, PestilenceTreatment, PestilenceRuling)
    check_kinds = (EXPOSURE, PROGRESSION, POINTS)
    hardiness = Hardiness(weak=-1, typical=2, hardy=6)
    counts_nights = True
    save = "check"
    settings = PestilenceSettings()
    sheet_class = Sheet
    infection_class = Infection

    def infects(self, sheet: Sheet, dose: Infection, turn: Turn) -> bool:
        event = turn.scene.event
        dc = event.dc if isinstance(event, PestilenceExposure) and event.dc is not None else dose.disease.exposure_dc
        illnesses = [one.disease.name if one.named else "illness" for one in sheet.seen_infections()]
        penalties = [Term(name, MALADY_PENALTY) for name in (*sheet.maladies, *illnesses)]
        terms = (Term("Resilience", sheet.score("resilience")), *penalties)
        return turn.ask(sheet, EXPOSURE, dose, D20, terms, _judge_exposure, dc, dc=dc)

    def expose(self, sheet: Sheet, dose: Infection, turn: Turn) -> Sheet:
        disease = dose.disease
        has_it = sheet.infection(disease.id) is not None
        if not has_it and not self.infects(sheet, dose, turn):
            return sheet
        event = turn.scene.event
        points = event.points if isinstance(event, PestilenceExposure) and event.points else disease.points
        gained = _amount(sheet, points, dose, turn, gained=True)
        sheet = replace(sheet, pool=sheet.pool + gained, unfelt=sheet.unfelt + (0 if dose.named else gained))
        if has_it:
            return sheet
        keeps_secrets = turn.scene.keeps_secrets
        pool = sheet.felt if dose.named and keeps_secrets else sheet.pool
        return sheet.catch(replace(dose, stage=_stage(disease, pool, may_kill=False), lurks=keeps_secrets))

    def on_reveal(self, sheet: Sheet) -> Sheet:
        return replace(sheet, unfelt=0)

    def due(self, sheet: Sheet, scene: Scene[PestilenceSettings], now: int) -> int | None:
        return nights.next_night(sheet.id, scene, now, scene.settings.extended_rest.seconds)

    def tick(self, sheet: Sheet, turn: Turn) -> Sheet:
        if sheet.pool:
            sheet = _nightly_checks(sheet, turn)
        return _follow_pool(sheet, turn, may_kill=True)

    def act(self, sheet: Sheet, event: events.Happening, turn: Turn) -> Sheet | None:
        if not (isinstance(event, PestilenceTreatment) and sheet.alive and sheet.infections):
            return None
        # A roll for someone who seems well would tell them that they are not.
        about = None if sheet.seen_infections() else sheet.infections[0]
        removed = _amount(sheet, event.points, about, turn, gained=False)
        sheet = sheet.with_pool(max(0, sheet.pool - removed), felt=max(0, sheet.felt - removed))
        return _follow_pool(sheet, turn, may_kill=False) if event.refresh else sheet

    def set_stage(self, sheet: Sheet, infection: Infection, stage: int, turn: Turn) -> Sheet:
        # The pool moves into the stage's range, or the next rest would take the ruling back.
        chosen, *later = infection.disease.stages[stage - 1 :]

        def in_range(pool: int) -> int:
            return min(max(pool, chosen.lowest), later[0].lowest - 1) if later else max(pool, chosen.lowest)

        staged = sheet.swap(infection, replace(infection, stage=stage))
        felt = sheet.felt if turn.scene.keeps_secrets else sheet.pool
        sheet = staged.with_pool(in_range(sheet.pool), felt=in_range(felt))
        return sheet.die(turn.now) if chosen.fatal else sheet

    def rule(self, sheet: Sheet, ruling: events.Ruling) -> Sheet | None:
        if not isinstance(ruling, PestilenceRuling) or ruling.pestilence is None or not sheet.infections:
            return None
        is_felt = any(one.named or self.shows(one) for one in sheet.infections)
        return sheet.with_pool(ruling.pestilence, felt=ruling.pestilence if is_felt else 0)

    def cure(self, sheet: Sheet, infection: Infection, turn: Turn) -> Sheet:
        sheet = turn.recover(sheet, infection, _occasion(turn))
        if not sheet.infections:
            return sheet.with_pool(0, felt=0)
        return sheet if sheet.seen_infections() else sheet.with_pool(sheet.pool, felt=0)

    def stages(self, disease: PestilenceDisease) -> Sequence[events.Stage]:
        return disease.stages

    def shows(self, infection: Infection) -> bool:
        return infection.stage > 0 or not infection.lurks

    def next_check(self, infection: Infection) -> None:
        return None

    def resisting_score(self, disease: PestilenceDisease) -> str:
        return "resilience"

    def sheet_facts(self, sheet: Sheet, settings: PestilenceSettings, *, to_players: bool) -> SheetFacts:
        if not to_players:
            return SheetFacts(sheet.pool, sheet.maladies)
        seen = sheet.seen_infections()
        if not all(one.named for one in seen):
            return SheetFacts(None, sheet.maladies)
        return SheetFacts(sheet.felt if seen else 0, sheet.maladies)

    def infection_facts(self, infection: Infection) -> InfectionFacts:
        return InfectionFacts(infection.dc)

    def night(self, settings: PestilenceSettings) -> int:
        return settings.extended_rest.seconds

    def bed_rest(self, settings: PestilenceSettings, patients: tuple[str, ...]) -> events.Rest:
        # Only nights count here, and those who work by day sleep too.
        return events.Rest(duration=durations.of(max(DAY, self.night(settings))))


SYSTEM = Pestilence()
