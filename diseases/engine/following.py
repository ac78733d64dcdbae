"""Follows the plan that is under way for as far as it can go, and says why it has stopped."""

from collections.abc import Collection, Iterable

from diseases import events
from diseases.engine import orders, plans
from diseases.engine.draft import Draft
from diseases.engine.game import Game
from diseases.engine.journey import Journey
from diseases.engine.log import SERVER
from diseases.engine.orders import Pace
from diseases.engine.stopping import alarms, awaited, is_held_up
from diseases.values.durations import DAY


def can_go_on(draft: Draft) -> bool:
    """Whether the plan would go on by itself from here."""
    journey = draft.game.state.journey
    if journey is None or journey.held or draft.has_done_its_part:
        return False
    return not is_held_up(draft, journey.moved)


def has_more_to_do(draft: Draft) -> bool:
    """Whether the plan has paused only because this action has done its part."""
    journey = draft.game.state.journey
    return journey is not None and draft.has_done_its_part and not is_held_up(draft, journey.moved)


def follow(draft: Draft, author: str) -> None:
    """Up to the very moment at which a player's character must roll, or visibly falls ill, worsens or dies."""
    draft.roll_for_server()
    while (journey := draft.game.state.journey) and can_go_on(draft):
        if not _before_step(draft, journey, author):
            orders.pass_time(draft, _next_stretch(draft.game, journey), author, Pace.STOPPING)
        draft.roll_for_server()


def follow_to_the_end(draft: Draft) -> None:
    """With the server rolling every check."""
    draft.roll_everything()
    while (journey := draft.game.state.journey) and not journey.held and not draft.has_done_its_part:
        if not _before_step(draft, journey, draft.author):
            orders.pass_time(draft, _next_stretch(draft.game, journey), draft.author, Pace.ROLLING)
        draft.roll_everything()


def rewind_for_reroll(draft: Draft) -> None:
    """Take back the time that went on by itself, if the reroll that was just appended would have stopped it sooner.

    Time in which another player has rolled stays.
    """
    game = draft.game
    reroll = game.result(game.head)
    if reroll is None:
        return
    scene = game.scene(reroll.check.event)
    stops = [check.at for check in awaited(game, draft.players)]
    stops += [outcome.at for outcome in alarms(game, draft.players, scene.order if scene else 0)]
    if all(moment >= game.state.clock for moment in stops):
        return
    legs: list[int] = []
    for seq in range(game.log.rolls[reroll.check.name][-2] + 1, game.head):
        entry = game.log[seq]
        if seq in game.story.undone:
            continue
        if entry.author == SERVER and isinstance(entry.event, events.Continue):
            legs.append(seq)
        elif legs and entry.author != SERVER and _is_roll_of(entry.event, draft.players):
            return
    if legs:
        reason = "a reroll stops time sooner"
        draft.append([events.Undo(event=legs[0], legs=tuple(legs), reason=reason)], SERVER)


def _is_roll_of(event: events.Event, players: Collection[str]) -> bool:
    return isinstance(event, events.LoggedRoll) and not event.hidden and event.roller in players


def contacts_from(game: Game, care: Iterable[events.Care]) -> list[events.Contact]:
    """By the house rule, care that was just given brings carer and patient into contact, once a day."""
    if not game.state.settings.care_is_contact:
        return []
    contact = game.system.codec.version_of(events.Contact)
    pairs = [contact(characters=one.names()[::-1]) for one in care if len(one.names()) == 2]
    recent = [scene.event for scene in game.scenes_since(game.state.clock - DAY)]
    # A secret contact must not stand in for an open one, whose absence would show.
    met = {(frozenset(one.characters), one.secret) for one in recent if isinstance(one, events.Contact)}
    return [pair for pair in pairs if (frozenset(pair.characters), pair.secret) not in met]


def _before_step(draft: Draft, journey: Journey, author: str) -> bool:
    """Append the next of whatever comes before time passes, and say whether there was any."""
    if _free_carer(draft, journey):
        return True
    if care := _next_care(draft.game, journey):
        first = draft.game.head + 1
        draft.append(care, author)
        draft.roll_for_server(also=lambda check: check.event >= first)  # A carer's roll never pauses a plan.
        draft.append(contacts_from(draft.game, care), author)
        return True
    return False


def _free_carer(draft: Draft, journey: Journey) -> bool:
    """Roll the own checks of a carer whom no plan stops for. Left open, they would end the care, and so show."""
    head = draft.game.head
    if plans.is_time_for_care(draft.game.system, journey, draft.game.state.settings):
        draft.roll_for_server(also=lambda check: check.character == journey.plan.carer)
    return draft.game.head > head


def _next_care(game: Game, journey: Journey) -> list[events.Care]:
    state = game.state
    if not plans.is_time_for_care(game.system, journey, state.settings):
        return []
    free = {who: sheet for who, sheet in state.sheets.items() if who not in state.queues}
    carer = free.get(journey.plan.carer or "")
    tended = [free[who] for who in plans.patients(journey.plan, state) if who in free]
    return plans.next_care(game.system, carer, tended, set(game.care_tried)) if carer else []


def _next_stretch(game: Game, journey: Journey) -> events.Stretch:
    return plans.next_stretch(game.system, journey, game.state.settings, game.state.clock)
