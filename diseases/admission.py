"""Whether an event may be appended. Replay tolerates anything; this is where nonsense is turned away."""

import difflib
from collections.abc import Collection

from diseases import events, vocabulary
from diseases.checks import Key, check_faces
from diseases.dice import Dice
from diseases.events import Event
from diseases.fields import MOST_CHARACTERS
from diseases.game import Game
from diseases.log import Log
from diseases.refusals import Invalid, Pointless

MOST_DISEASES = 500

_WHY_UNUSED = {
    "cure": "A cure needs a living character who has that disease.",
    "reveal": "That character does not have that disease.",
    "ruling": "A ruling needs a living character, and a stage or value that their disease can have.",
    "halt": "No plan is under way.",
    "continue": "No plan is under way.",
}


def check_before(game: Game, event: Event) -> None:
    check_references(game.log, game.head, event)
    _check_values(game, event)
    # An event that could not be read back would make the whole campaign unreadable.
    game.system.vocabulary.reread(vocabulary.text_of(vocabulary.dump(event)))
    state = game.state
    if isinstance(event, events.Character):
        if event.id in state.sheets:
            raise Invalid(f"name: {game.name(event.id)} already has the id “{event.id}”. Choose another name.")
        if len(state.sheets) >= MOST_CHARACTERS:
            raise Invalid(f"A campaign holds {MOST_CHARACTERS:,} characters at most.")
    elif isinstance(event, events.Disease):
        if event.id not in state.library and len(state.library) >= MOST_DISEASES:
            raise Invalid(f"A campaign holds {MOST_DISEASES} diseases at most.")
    elif isinstance(event, events.Contact):
        waiting = [game.name(who) for who in event.characters if who in state.queues]
        if event.secret and waiting and event.before is None:
            raise Pointless(f"A secret contact would show while {waiting[0]} is waiting. Roll the open checks first.")
    elif isinstance(event, events.Continue):
        if state.journey and state.stops and not event.roll:
            raise Pointless(f"{game.name(game.checks()[0].roller)} must roll first, or choose “roll the rest”.")
    elif isinstance(event, events.Repair):
        if event.event in game.story.undone:
            raise Pointless(
                f"Event {event.event} is already undone. Undo event {game.story.undone[event.event]} to restore it."
            )
        if isinstance(event, events.Correction):
            _check_correction(game, event)


def check_after(before: Game, after: Game) -> None:
    """Refuse the newest event if replay found that it makes no sense at its place in the story."""
    event = after.log[after.head].event
    if isinstance(event, events.Correction):
        _check_present(after, event.event, _new_names(before.story.event(event.event), after.story.event(event.event)))
    scene = after.scene(after.head)
    if scene is None:
        return
    if event.before is not None:
        _check_present(after, after.head, (*event.names(), *event.diseases()))
    elif any(who in before.state.queues for who in event.names()):
        return
    if scene.unused:
        why = after.system.care_needs if event.type in ("diagnosis", "treatment") else _WHY_UNUSED.get(event.type, "")
        raise Pointless(f"That would change nothing. {why}".strip())


def _new_names(old: Event, new: Event) -> set[str]:
    return {*new.names(), *new.diseases()} - {*old.names(), *old.diseases()}


def _check_present(game: Game, seq: int, names: Collection[str]) -> None:
    scene = game.scene(seq)
    if scene and (late := [name for name in names if name not in scene.everyone and name not in scene.library]):
        raise Invalid(f"“{late[0]}” had not joined the story yet at that point.")


def check_references(log: Log, head: int, event: Event) -> None:
    """What must hold of any event in any log, an imported one included."""
    if isinstance(event, events.Campaign) != (head == 0):
        raise Invalid("A log starts with one `campaign` event, and has no other.")
    if isinstance(event, events.LoggedRoll):
        try:
            thrown = Key.of(event).dice
        except ValueError:
            raise Invalid("answers: this does not name a check.") from None
        check_faces(event, thrown)
    for field in ("event", "before"):
        if (seq := getattr(event, field, None)) is None:
            continue
        if seq > head:
            raise Invalid(f"{field}: there is no event {seq}.")
        if seq == 1 and not (field == "event" and isinstance(event, events.Note)):
            raise Invalid(f"{field}: the start of the campaign is fixed.")
        if field == "before" and not isinstance(log[seq].event, events.Happening):
            raise Invalid("before: name an event of the story, not a roll or a repair.")
        if field == "before" and isinstance(event, events.Plan | events.Continue | events.Halt):
            raise Invalid("before: a plan can only start now.")
        if isinstance(event, events.Undo) and event.whole_action and log[seq].action == 1:
            raise Invalid("whole_action: the start of the campaign is fixed.")


def check_roll(game: Game, roll: events.Roll, kind: str, dice: Dice) -> None:
    if roll.total is not None and kind not in game.system.totals:
        raise Invalid("total: this check takes the face of each die, not a total.")
    check_faces(roll, dice)


def check_known(kind: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        close = difflib.get_close_matches(name, list(known), n=1)
        raise Invalid(f"There is no {kind} “{name}”." + (f" Did you mean “{close[0]}”?" if close else ""))


def _check_values(game: Game, event: Event, unchanged: Collection[str] = ()) -> None:
    state = game.state
    for kind, names, known in (
        ("character", event.names(), state.sheets),
        ("disease", event.diseases(), state.library),
    ):
        for name in names:
            if name not in known and name not in unchanged:
                check_known(kind, name, known)
    if isinstance(event, events.SettingsChange):
        vocabulary.with_house_rules(state.settings, event.changes)
    elif isinstance(event, events.Campaign):
        vocabulary.with_house_rules(state.settings, event.settings)
    elif isinstance(event, events.Plan) and event.carer and not game.system.has_carers:
        raise Invalid(f"carer: {game.system.title} has no carers.")
    elif isinstance(event, events.Ruling) and event.stage and event.disease and event.disease in state.library:
        infection = state.sheets[event.character].infection(event.disease) if not unchanged else None
        disease = infection.disease if infection else state.library[event.disease]
        if event.stage > (last := len(game.system.stages(disease))):
            raise Invalid(f"stage: the last stage of {disease.name} is {last}.")
    elif isinstance(event, events.LoggedRoll):
        key = Key.of(event)
        check_roll(game, event, key.kind, key.dice)


def _check_correction(game: Game, correction: events.Correction) -> None:
    """A correction of a correction is followed down to the event that they both come to."""
    event: Event = correction
    while isinstance(event, events.Correction):
        target = game.story.event(event.event)
        event = vocabulary.corrected(target, event.changes)
        _check_values(game, event, unchanged={*target.names(), *target.diseases()})
