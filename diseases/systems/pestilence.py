"""Pestilence: one pool of points drives all of a character's diseases, and moves at each extended rest."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Annotated, Any, Literal

from msgspec.structs import replace
from pydantic import Field

from diseases import durations, events, sheets
from diseases.checks import Verdict
from diseases.dice import D20, Dice
from diseases.durations import DAY
from diseases.fields import MOST_STAGES, Amount, Jump, Name, Natural, Whole, schema, spelt
from diseases.scenes import Scene
from diseases.system import System
from diseases.turn import Turn
from diseases.vocabulary import Vocabulary

MALADY_PENALTY = -10
MARGIN_PER_POINT = 5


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
    lowest: Natural = Field(alias="from", title="From Pestilence")
    crisis: bool = Field(default=False, description="A success here cures.")


@schema
class PestilenceDisease(events.Disease):
    exposure_dc: Natural = Field(title="Exposure DC")
    points: Amount = Field(title="Pestilence on exposure")
    dc: Natural = Field(title="Progression DC")
    interval_factor: Natural = Field(default=0, description="Each failure raises the DC by this much.")
    stages: Annotated[tuple[PestilenceStage, ...], Field(min_length=1, max_length=MOST_STAGES)]

    def __post_init__(self) -> None:
        events.Disease.__post_init__(self)
        if any(one.lowest >= following.lowest for one, following in pairwise(self.stages)):
            raise ValueError("each stage's “from” must be higher than the one before")


@schema
class PestilenceExposure(events.Exposure):
    dc: Natural | None = Field(default=None, title="DC", description="The disease's own, unless given.")
    points: Amount | None = Field(default=None, description="The disease's own, unless given.")


@schema
class PestilenceTreatment(events.Personal):
    type: Literal["treatment"] = "treatment"
    points: Amount = spelt(0, title="Pestilence removed")
    refresh: bool = Field(default=False, title="Symptoms follow at once")


@schema
class PestilenceRuling(events.Ruling):
    pestilence: Natural | None = Field(default=None, title="Pestilence pool")


class Infection(sheets.Infection, frozen=True, kw_only=True):
    disease: PestilenceDisease
    dc_rise: int = 0

    @property
    def dc(self) -> int:
        return self.disease.dc + self.dc_rise


class Sheet(sheets.Sheet, frozen=True, kw_only=True):
    infections: tuple[Infection, ...] = ()
    maladies: tuple[str, ...] = ()
    pool: int = 0
    unfelt: int = 0  # Points from secret exposures, which players do not see until symptoms next follow the pool.


AVOIDS = Verdict(False, "avoids it", "good")
CATCHES = Verdict(True, "failed", "bad")
WORSENS = Verdict(1, "failed, +1 Pestilence", "bad")


def _exposure(total: float, face: int, dc: int) -> Verdict:
    return AVOIDS if total >= dc or face == 20 else CATCHES


def _progression(total: float, _face: int, dc: int) -> Verdict:
    if total < dc:
        return WORSENS
    points = 1 + int(total - dc) // MARGIN_PER_POINT
    return Verdict(-points, f"success, −{points} Pestilence", "good")


def _points(total: float, _faces: int, gained: bool) -> Verdict:
    points = max(0, int(total))
    return Verdict(points, f"{'+' if gained else '−'}{points} Pestilence", "bad" if gained else "good")


def _amount(sheet: Sheet, points: Dice, dose: Infection | None, turn: Turn) -> int:
    if not points.count:
        return int(points.constant)
    return int(turn.ask(sheet, "points", dose, points, (), _points, dose is not None))


def _occasion(turn: Turn) -> str:
    """A check is named after the event that calls for it, and which night of a long rest."""
    night = max(0, turn.now - turn.scene.start - turn.scene.settings.extended_rest.seconds) // DAY
    return f"{turn.scene.seq}.{night}"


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


class Pestilence(System[Sheet, Infection]):
    name = "pestilence"
    title = "Pestilence"
    summary = "One pool of points drives every disease. A d20 check after each night's rest."
    care_needs = "A treatment needs a living patient who has a disease."
    epidemic = "barrow-lung"
    vocabulary = Vocabulary(
        [PestilenceCharacter, PestilenceDisease, PestilenceExposure, PestilenceTreatment, PestilenceRuling]
    )
    settings = PestilenceSettings()
    sheet_class = Sheet
    infection_class = Infection
    specimens = (-1, 2, 6)

    def expose(self, sheet: Sheet, dose: Infection, turn: Turn) -> Sheet:
        disease, event = dose.disease, turn.scene.event
        dc, points = disease.exposure_dc, disease.points
        if isinstance(event, PestilenceExposure):
            dc, points = dc if event.dc is None else event.dc, event.points or points
        has_it = sheet.infection(disease.id) is not None
        if not has_it:
            maladies = [*sheet.maladies, *(one.disease.name if one.named else "illness" for one in sheet.infections)]
            terms = (("Resilience", sheet.score("resilience")), *((name, MALADY_PENALTY) for name in maladies))
            if not turn.ask(sheet, "exposure", dose, D20, terms, _exposure, dc, dc=dc):
                return sheet
        gained = _amount(sheet, points, dose, turn)
        sheet = replace(sheet, pool=sheet.pool + gained, unfelt=sheet.unfelt + (0 if dose.named else gained))
        return sheet if has_it else sheet.catch(replace(dose, stage=_stage(disease, sheet.pool, may_kill=False)))

    def due(self, sheet: Sheet, scene: Scene, now: int) -> int | None:
        if sheet.id not in scene.resting:
            return None
        first: int = scene.start + scene.settings.extended_rest.seconds
        return first if now < first else now + DAY

    def tick(self, sheet: Sheet, turn: Turn) -> Sheet:
        if sheet.pool:
            terms, occasion = (("Resilience", sheet.score("resilience")),), _occasion(turn)
            changes = [
                turn.ask(sheet, "progression", one, D20, terms, _progression, one.dc, dc=one.dc, occasion=occasion)
                for one in sheet.infections
            ]
            sheet = replace(sheet, pool=max(0, sheet.pool + max(changes)))
            for infection, change in zip(sheet.infections, changes, strict=True):
                if change > 0:
                    rise = infection.dc_rise + infection.disease.interval_factor
                    sheet = sheet.swap(infection, replace(infection, dc_rise=rise))
                elif infection.stage and infection.disease.stages[infection.stage - 1].crisis:
                    sheet = turn.recover(sheet, infection, _occasion(turn))
        return _follow_pool(sheet, turn, may_kill=True)

    def act(self, sheet: Sheet, event: PestilenceTreatment, turn: Turn) -> Sheet | None:
        if not (sheet.alive and sheet.infections):
            return None
        sheet = replace(sheet, pool=max(0, sheet.pool - _amount(sheet, event.points, None, turn)))
        return _follow_pool(sheet, turn, may_kill=False) if event.refresh else sheet

    def set_stage(self, sheet: Sheet, infection: Infection, stage: int, turn: Turn) -> Sheet:
        # The pool moves into the stage's range, or the next rest would take the ruling back.
        chosen, *later = infection.disease.stages[stage - 1 :]
        pool = max(sheet.pool, chosen.lowest)
        pool = min(pool, later[0].lowest - 1) if later else pool
        sheet = replace(sheet.swap(infection, replace(infection, stage=stage)), pool=pool, unfelt=0)
        return sheet.die(turn.now) if chosen.fatal else sheet

    def rule(self, sheet: Sheet, ruling: PestilenceRuling) -> Sheet | None:
        if ruling.pestilence is None or not sheet.infections:
            return None
        return replace(sheet, pool=ruling.pestilence, unfelt=0)

    def cure(self, sheet: Sheet, infection: Infection, turn: Turn) -> Sheet:
        sheet = turn.recover(sheet, infection, _occasion(turn))
        return sheet if sheet.infections else replace(sheet, pool=0, unfelt=0)

    def shows(self, infection: Infection) -> bool:
        return True

    def next_check(self, infection: Infection) -> None:
        return None

    def hardiness(self, disease: PestilenceDisease) -> str:
        return "resilience"

    def sheet_facts(self, sheet: Sheet, *, to_players: bool) -> Mapping[str, Any]:
        pool: int | None = sheet.pool
        if to_players:
            pool = max(0, sheet.pool - sheet.unfelt) if all(one.named for one in sheet.infections) else None
        return {"pestilence": pool, "maladies": sheet.maladies}

    def infection_facts(self, infection: Infection) -> Mapping[str, Any]:
        return {"dc": infection.dc}

    def night(self, settings: PestilenceSettings) -> int:
        return settings.extended_rest.seconds

    def bed_rest(self, settings: PestilenceSettings, patients: tuple[str, ...]) -> events.Rest:
        # Only nights count here, and those who work by day sleep too.
        return events.Rest(duration=durations.of(max(DAY, self.night(settings))))
