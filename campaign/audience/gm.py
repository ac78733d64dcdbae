"""The state as the GM sees it."""

from campaign.audience import sentences, shapes
from campaign.audience.shapes import View
from diseases import vocabulary
from diseases.checks import Check
from diseases.game import Game


def state(game: Game) -> View:
    return {
        "seq": game.head,
        "clock": game.state.clock,
        "rules": game.system.name,
        "settings": vocabulary.dump(game.state.settings),
        "plan": plan(game),
        "characters": [character(game, who) for who in game.state.sheets],
        "checks": [check(game, one) for one in game.checks()],
    }


def plan(game: Game) -> View | None:
    if (journey := game.state.journey) is None:
        return None
    return {"text": sentences.plan(game, journey.plan), "done": journey.done, "left": journey.left}


def character(game: Game, who: str) -> View:
    sheet, profile, system = game.sheet(who), game.state.profiles[who], game.system
    return {
        "id": who,
        "name": profile.name,
        "group": profile.group,
        "auto_roll": profile.auto_roll,
        "alive": sheet.alive,
        "retired": sheet.retired,
        "waiting": who in game.state.queues,
        "scores": dict(sorted(sheet.scores.items())),
        "immune": shapes.immunities(game, sheet, to_players=False),
        "infections": [
            shapes.illness(game, sheet, one)
            | {"hidden": not one.seen, "origin": one.origin, "next_check": system.next_check(one)}
            for one in sheet.infections
        ],
        **system.sheet_facts(sheet, to_players=False),
    }


def check(game: Game, open_check: Check) -> View:
    return shapes.check(game, open_check, judged=True) | {"disease": open_check.disease}
