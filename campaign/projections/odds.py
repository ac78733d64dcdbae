"""Forecasts from a campaign's present state."""

from typing import Literal

from msgspec import Struct

from diseases import events
from diseases.engine.game import Game
from diseases.events.errors import Pointless, Refusal
from diseases.forecast.odds import Forecast, Odds
from diseases.values.durations import Duration

Activity = Literal["resting", "normal", "strenuous"]


class Prospect(Struct, frozen=True):
    label: str
    plan: events.Plan
    days: list[Odds]
    problem: str = ""  # Why this one alone has no odds.


def start(game: Game, who: str, carer: str | None = None) -> Forecast:
    for one in (who, carer):
        if one and one in game.state.queues:
            raise Pointless(f"{game.name(one)} is waiting on a check. The odds can be counted once it is rolled.")
    return Forecast(game.system, game.state, game.sheet(who), game.sheet(carer) if carer else None, game.care_tried())


def of_activity(game: Game, who: str, duration: Duration, activity: Activity, carer: str | None) -> Forecast:
    """The odds after one `rest` or `time` event or, with a carer, after a stay in bed."""
    ahead = start(game, who, carer)
    if carer:
        ahead.follow(events.Plan(kind="bed", duration=duration, characters=(who,), carer=carer))
    elif activity == "resting":
        ahead.play(events.Rest(duration=duration))
    else:
        ahead.play(events.Time(duration=duration, strenuous=(who,) if activity == "strenuous" else ()))
    return ahead


def prospects(game: Game, who: str, duration: Duration, carer: str | None) -> list[Prospect]:
    """What the GM could do about an illness, as plans that they can then play."""
    plans = {
        "Carry on": events.Plan(kind="travel", duration=duration),
        "Exert": events.Plan(kind="travel", duration=duration, strenuous=(who,)),
        "Rest": events.Plan(kind="bed", duration=duration, characters=(who,)),
    }
    found = [_prospect(game, who, label, plan) for label, plan in plans.items()]
    if carer:
        tended = events.Plan(kind="bed", duration=duration, characters=(who,), carer=carer)
        found.append(_prospect(game, who, f"Rest, tended by {game.name(carer)}", tended))
    if not any(prospect.days for prospect in found):
        raise Pointless(found[0].problem)
    return found


def _prospect(game: Game, who: str, label: str, plan: events.Plan) -> Prospect:
    try:
        if plan.carer:
            _check_in_play(game, plan.carer)
        ahead = start(game, who, plan.carer)
        ahead.follow(plan)
    except Refusal as refusal:
        return Prospect(label, plan, [], str(refusal))
    return Prospect(label, plan, ahead.days())


def _check_in_play(game: Game, carer: str) -> None:
    sheet = game.state.sheets.get(carer)
    if sheet is None or sheet.stopped is not None:
        why = "dead" if sheet and not sheet.alive else "out of play"
        raise Pointless(f"{game.name(carer)} is {why}, and can tend nobody. Choose another carer.")
