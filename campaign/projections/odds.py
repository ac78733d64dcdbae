"""Forecasts from a campaign's present state."""

from typing import Literal

from msgspec import Struct

from diseases import events
from diseases.engine.game import Game
from diseases.events.errors import Pointless, Refusal
from diseases.forecast.odds import Forecast, Odds
from diseases.values import durations
from diseases.values.durations import DAY, HOUR, MINUTE, ROUND, Duration

Activity = Literal["resting", "normal", "strenuous"]
USUAL_SPAN = 7 * DAY
BEATS_SHOWN = 10  # Of an illness that moves in rounds or minutes.
MOST_STEPS = 60


class Prospect(Struct, frozen=True):
    label: str
    plan: events.Plan
    steps: list[Odds]  # Now, and at the end of each `step_for` its span.
    problem: str = ""  # Why this one alone has no odds.


def start(game: Game, who: str, carer: str | None = None) -> Forecast:
    for one in (who, carer):
        if one and one in game.state.queues:
            raise Pointless(f"{game.name(one)} is waiting on a check. The odds can be counted once it is rolled.")
    return Forecast(game.system, game.state, game.sheet(who), game.sheet(carer) if carer else None, game.care_tried)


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


def usual_span(game: Game, who: str) -> Duration:
    """A week or, while something quicker runs, enough for its onset and a few of its checks."""
    spans = [USUAL_SPAN]
    for infection in game.sheet(who).infections:
        beat = game.system.beat(infection)
        onset = 0 if infection.stage else (game.system.next_check(infection) or 0) - game.time_for(who)
        if beat < HOUR:
            spans.append(onset + BEATS_SHOWN * beat)
    return durations.of(min(spans))


def step_for(span: Duration) -> int:
    if span.seconds >= DAY:
        return DAY
    return next(step for step in (ROUND, MINUTE, HOUR) if span.seconds <= MOST_STEPS * step)


def prospects(game: Game, who: str, duration: Duration, carer: str | None) -> list[Prospect]:
    """What the GM could do about an illness, as plans that they can then play."""
    plans = {
        "Carry on": events.Plan(kind="travel", duration=duration),
        "Exert": events.Plan(kind="travel", duration=duration, strenuous=(who,)),
        "Rest": events.Plan(kind="bed", duration=duration, characters=(who,)),
    }
    if carer:
        plans[f"Rest, tended by {game.name(carer)}"] = events.Plan(
            kind="bed", duration=duration, characters=(who,), carer=carer
        )
    if duration.seconds < game.system.night(game.state.settings) and not game.system.counts_exertion:
        # Too short for a rest to change anything.
        plans = {"Carry on": events.Plan(kind="wait", duration=duration)}
        if carer:
            plans[f"Tended by {game.name(carer)}"] = events.Plan(
                kind="wait", duration=duration, characters=(who,), carer=carer
            )
    found = [_prospect(game, who, label, plan) for label, plan in plans.items()]
    if not any(prospect.steps for prospect in found):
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
    return Prospect(label, plan, ahead.every(step_for(plan.duration)))


def _check_in_play(game: Game, carer: str) -> None:
    sheet = game.state.sheets.get(carer)
    if sheet is None or sheet.stopped is not None:
        why = "dead" if sheet and not sheet.alive else "out of play"
        raise Pointless(f"{game.name(carer)} is {why}, and can tend nobody. Choose another carer.")
    if not game.system.can_tend(sheet):
        raise Pointless(f"{game.name(carer)} is in no state to tend anybody. Choose another carer.")
