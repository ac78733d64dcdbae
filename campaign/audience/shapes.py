"""The parts of a view that read the same to a GM and, once a disease is named, to its player."""

from itertools import islice
from typing import Any

from campaign.audience import phrases
from diseases.checks import Check
from diseases.game import Game
from diseases.journal import Change
from diseases.sheets import Infection, Sheet

View = dict[str, Any]
COURSE_SHOWN = 40


def illness(game: Game, sheet: Sheet, infection: Infection) -> View:
    system = game.system
    return {
        "disease": infection.disease.id,
        "name": infection.disease.name,
        "named": infection.named,
        "stage": infection.stage,
        "stage_name": system.stage_name(infection.stage),
        "stages": len(stages := system.stages(infection.disease)),
        "fatal_stages": [number for number, stage in enumerate(stages, 1) if stage.fatal],
        "symptoms": system.symptoms(infection),
        "contagious": sheet.stopped is None and system.contagious(infection),
        **system.infection_facts(infection),
    }


def immunities(game: Game, sheet: Sheet, *, to_players: bool) -> list[str]:
    now = game.time_for(sheet.id)
    gained = [one.disease for one in sheet.immunities if one.holds(now) and (one.named or not to_players)]
    return sorted({*sheet.immune, *gained})


def check(game: Game, open_check: Check, *, judged: bool) -> View:
    """With `judged`, it also says what the roll must beat and how likely each outcome is."""
    illness_name = phrases.illness_name(open_check.about, to_players=not judged)
    return {
        "id": game.check_id(open_check),
        "character": open_check.character,
        "roller": open_check.roller,
        "kind": open_check.kind,
        "title": phrases.check_title(open_check.kind, illness_name),
        "at": open_check.at,
        "dice": str(open_check.dice),
        "modifier": open_check.modifier,
        "terms": [{"label": label, "value": value} for label, value in open_check.terms if value],
        "takes_total": open_check.kind in game.system.totals,
        "dc": open_check.dc if judged else None,
        "odds": [{"outcome": v.words, "tone": v.tone, "chance": p} for v, p in open_check.outcomes()] if judged else [],
    }


def course(game: Game, who: str, *, to_players: bool) -> list[Change]:
    """The latest changes in a character's health, oldest first."""
    changes = (one for one in game.journal.courses.get(who, ()) if one.visible or not to_players)
    return list(islice(changes, COURSE_SHOWN))[::-1]
