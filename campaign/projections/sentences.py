"""Every event as a sentence for the GM, secrets included.

Most events say their own. The few here need the story: what a roll meant, and what a repair or a new version changed.
"""

import textwrap

from campaign.projections import phrases
from campaign.projections.names import Names
from diseases import events
from diseases.engine.game import Game
from diseases.events import records
from diseases.events.narration import values
from diseases.rules.checks import CheckName
from diseases.values.text import count, label, listed, lower_first

LONGEST_QUOTE = 110


def sentence(game: Game, seq: int) -> str:
    event = game.story.event(seq)
    match event:
        case events.LoggedRoll():
            return _roll(game, seq, event)
        case events.Undo():
            return _undo(game, event)
        case events.Correction():
            return _correction(game, event)
        case events.Disease() if (scene := game.scene(seq)) and event.id in scene.library:
            return _new_version(scene.library[event.id], event)
    return event.sentence(Names(game))


def effects(game: Game, seq: int) -> list[str]:
    return [phrases.changed(game, change, to_players=False) for change in game.changes(seq)]


def reason(game: Game, seq: int) -> str:
    """What its author gave as the reason, if the event has a field for one."""
    return getattr(game.story.event(seq), "reason", "")


def _roll(game: Game, seq: int, roll: events.LoggedRoll) -> str:
    if result := game.result(seq):
        title = phrases.check_title(result.check, to_players=False)
        outcome = phrases.explained(result)
    else:
        name = CheckName.parse(roll.answers)
        title = game.system.check_kind(name.kind).title_for(Names(game).disease(name.disease))
        outcome = phrases.faces(roll)
    verb = "rerolls" if roll.reroll else "rolls"
    whom = f" on {game.name(roll.patient)}" if roll.patient != roll.roller else ""
    return f"{game.name(roll.roller)} {verb} for {lower_first(title)}{whom}: {outcome}"


def _undo(game: Game, undo: events.Undo) -> str:
    chain = game.log.undo_chain(undo.event)
    verb = "Restores" if chain.voids_target else "Undoes"
    more = len(game.action(undo.event)) - 1 if undo.whole_action and not chain.length else 0
    along = f" and the {count(more, 'event')} that came with it" if more else ""
    return f"{verb} #{chain.target}{along}: {_quoted(game, chain.target)}"


def _correction(game: Game, correction: events.Correction) -> str:
    first = records.dump(game.log[correction.event].event)
    was = values({name: first.get(name) for name in correction.changes})
    now = values(correction.changes)
    return f"Corrects #{correction.event} from {was} to {now}: {_quoted(game, correction.event)}"


def _quoted(game: Game, seq: int) -> str:
    event = game.log[seq].event
    text = f"the {event.type} of #{event.event}" if isinstance(event, events.Repair) else sentence(game, seq)
    return textwrap.shorten(text, LONGEST_QUOTE, placeholder="…")


def _new_version(earlier: events.Disease, disease: events.Disease) -> str:
    old = records.dump(earlier)
    new = records.dump(disease)
    changed = [label(name) for name in old | new if old.get(name) != new.get(name) and name != "before"]
    text = f"{disease.name} gets a new version"
    return f"{text}, with changes to {listed(changed)}" if changed else text
