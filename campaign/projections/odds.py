"""Forecasts from a campaign's present state."""

from typing import Literal

from msgspec import Struct

from diseases import events
from diseases.engine.game import Game
from diseases.events.errors import Pointless
from diseases.forecast.odds import Forecast, Odds, TooMuchWork
from diseases.values.durations import Duration

Activity = Literal["resting", "normal", "strenuous"]


class Choice(Struct, frozen=True):
    label: str
    plan: events.Plan
    days: list[Odds]  # Empty if this one alone was too much to count.


def start(game: Game, who: str, carer: str | None = None) -> Forecast:
    for one in (who, carer):
        if one and one in game.state.queues:
            raise Pointless(f"{game.name(one)} is waiting on a check. The odds can be counted once it is rolled.")
    return Forecast(game.system, game.state, game.sheet(who), game.sheet(carer) if carer else None)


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


def choices(game: Game, who: str, duration: Duration, carer: str | None) -> list[Choice]:
    """What the GM could do about an illness, as plans that they can then play."""
    plans = {
        "Carry on": events.Plan(kind="travel", duration=duration),
        "Exert": events.Plan(kind="travel", duration=duration, strenuous=(who,)),
        "Rest": events.Plan(kind="bed", duration=duration, characters=(who,)),
    }
    if carer:
        tended = events.Plan(kind="bed", duration=duration, characters=(who,), carer=carer)
        plans[f"Rest, tended by {game.name(carer)}"] = tended
    found = []
    for label, plan in plans.items():
        ahead = start(game, who, plan.carer)
        try:
            ahead.follow(plan)
            found.append(Choice(label, plan, ahead.days()))
        except TooMuchWork:
            if not found:
                raise
            found.append(Choice(label, plan, []))
    return found
