"""Forecasts from a campaign's present state."""

from functools import lru_cache
from typing import Any, NamedTuple

from diseases import events, forecast
from diseases.durations import Duration
from diseases.forecast import Forecast
from diseases.game import Game
from diseases.refusals import Pointless

profiles = lru_cache(256)(forecast.profiles)


class Choice(NamedTuple):
    label: str
    plan: events.Plan
    days: list[forecast.Odds]  # Empty if this one alone was too much to count.


def start(game: Game, who: str, carer: str | None = None) -> Forecast:
    for one in filter(None, (who, carer)):
        if one in game.state.queues:
            raise Pointless(f"{game.name(one)} is waiting on a check. The odds can be counted once it is rolled.")
    state = game.state
    return Forecast(game.system, state.settings, state.clock, game.sheet(who), game.sheet(carer) if carer else None)


def of_activity(game: Game, who: str, duration: Duration, activity: str, carer: str | None) -> Forecast:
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
    options: dict[str, dict[str, Any]] = {
        "Carry on": {"kind": "travel"},
        "Exert": {"kind": "travel", "strenuous": (who,)},
        "Rest": {"kind": "bed", "characters": (who,)},
    }
    if carer:
        options[f"Rest, tended by {game.name(carer)}"] = options["Rest"] | {"carer": carer}
    found = []
    for label, fields in options.items():
        plan = events.Plan(duration=duration, **fields)
        ahead = start(game, who, plan.carer)
        try:
            ahead.follow(plan)
            found.append(Choice(label, plan, ahead.days()))
        except forecast.TooMuchWork:
            if not found:
                raise
            found.append(Choice(label, plan, []))
    return found
