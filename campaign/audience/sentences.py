"""Every event as a sentence for the GM, secrets included."""

import textwrap
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from campaign.audience import phrases
from campaign.audience.phrases import disease_name, label, names
from diseases import durations, events, halves, vocabulary
from diseases.checks import Key
from diseases.game import Game

_PLANS = {"wait": "waiting", "travel": "travel", "bed": "bed rest", "outbreak": "outbreak"}


def sentence(game: Game, seq: int) -> str:
    event = game.story.event(seq)
    if isinstance(event, events.LoggedRoll):
        return _roll(game, seq, event)
    if isinstance(event, events.Disease):
        return _disease(game, seq, event)
    return _SENTENCES[event.type](game, event)


def _roll(game: Game, seq: int, roll: events.LoggedRoll) -> str:
    verb = "rerolls" if roll.reroll else "rolls"
    if result := game.result(seq):
        check = result.check
        patient, kind, illness = check.character, check.kind, phrases.illness_name(check.about, to_players=False)
    else:
        key = Key.of(roll)
        patient, kind, illness = key.character, key.kind, disease_name(game, key.disease)
    title = phrases.check_title(kind, illness)
    whom = f" on {game.name(patient)}" if patient != roll.roller else ""
    outcome = phrases.explained(result) if result else phrases.faces(roll)
    return f"{game.name(roll.roller)} {verb} for {title[0].lower()}{title[1:]}{whom}: {outcome}"


def values(fields: Mapping[str, Any]) -> str:
    """Fields in plain words, whichever system they belong to."""
    return ", ".join(
        values(value) if isinstance(value, dict) else f"{label(name)} {_value(value)}"
        for name, value in fields.items()
        if value != {}
    )


def _value(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, int | float):
        return halves.show(value)
    if isinstance(value, list):
        shown = ["…" if isinstance(item, dict) else _value(item) for item in value[:8]]
        return " / ".join(shown) + (" / …" if len(value) > 8 else "") if value else "none"
    return "none" if value in (None, "") else str(value)


def details(event: events.Event, *said: str) -> str:
    """The fields that a sentence has not already given."""
    skipped = ("type", "before", "id", "character", "characters", *said)
    given = vocabulary.adapter(type(event)).dump_python(event, mode="json", exclude_defaults=True)
    return values({name: value for name, value in given.items() if name not in skipped})


def _details(event: events.Event, *said: str) -> str:
    return f" ({rest})" if (rest := details(event, *said)) else ""


def exposure(game: Game, event: events.Exposure, named: Sequence[str]) -> str:
    """Of the characters that the event names, it speaks only of those in `named`."""
    who = f"{names(game, named)} {'is' if len(named) == 1 else 'are'}{' secretly' if event.secret else ''}"
    source = f" (source: {event.source})" if event.source else ""
    return f"{who} exposed to {disease_name(game, event.disease)}{source}"


def passing(game: Game, event: events.Passing, named: Sequence[str]) -> str:
    """Of the characters that the event names, it speaks only of those in `named`."""
    who = names(game, named)
    if isinstance(event, events.Rest) and (named or not event.characters):
        return f"{who or 'Everyone'} {'rest' if len(named) > 1 else 'rests'} for {event.duration}"
    return f"Time passes: {event.duration}" + (f", strenuous for {who}" if who else "")


def care(game: Game, event: Any, illness: str = "") -> str:
    patient, carer = game.name(event.character), getattr(event, "carer", None)
    verb = "examines" if event.type == "diagnosis" else "treats"
    text = f"{game.name(carer)} {verb} {patient}" if carer else f"{patient} is treated"
    return f"{text} for {illness}" if illness else text


def _care(game: Game, event: Any) -> str:
    return care(game, event, disease_name(game, getattr(event, "disease", ""))) + _details(event, "carer", "disease")


def _character_change(game: Game, event: events.CharacterChange) -> str:
    who = game.name(event.character)
    fields = {name: value for name, value in vocabulary.dump(event).items() if name in event.given()}
    for flag, (yes, no) in {
        "alive": ("is brought back to life", "is recorded as dead"),
        "retired": ("retires from play", "returns to play"),
    }.items():
        if fields.keys() == {flag}:
            return f"{who} {yes if fields[flag] else no}"
    return f"{who}’s sheet changes: {values(fields)}"


def _ruling(game: Game, event: events.Ruling) -> str:
    text = f"The GM rules on {game.name(event.character)}"
    if event.disease and event.stage:
        text += f": {disease_name(game, event.disease)}, {game.system.stage_name(event.stage).lower()}"
    return text + _details(event, "disease", "stage", "reason")


def plan(game: Game, event: events.Plan) -> str:
    text = f"{event.duration} of {_PLANS[event.kind]}"
    if event.characters:
        text += f" {'among' if event.kind == 'outbreak' else 'for'} {names(game, event.characters)}"
    return text + (f", tended by {game.name(event.carer)}" if event.carer else "")


def _quoted(game: Game, seq: int) -> str:
    event = game.log[seq].event
    text = f"the {event.type} of #{event.event}" if isinstance(event, events.Repair) else sentence(game, seq)
    return textwrap.shorten(text, 110, placeholder="…")


def _undo(game: Game, event: events.Undo) -> str:
    target, earlier_undos = game.log.final_target(event.event)
    verb = "Restores" if earlier_undos % 2 else "Undoes"
    more = len(game.action(event.event)) - 1 if event.whole_action and target == event.event else 0
    along = f" and the {durations.count(more, 'event')} that came with it" if more else ""
    return f"{verb} #{target}{along}: {_quoted(game, target)}"


def _correction(game: Game, event: events.Correction) -> str:
    first = vocabulary.dump(game.log[event.event].event)
    was = values({name: first.get(name) for name in event.changes})
    return f"Corrects #{event.event} from {was} to {values(event.changes)}: {_quoted(game, event.event)}"


def _disease(game: Game, seq: int, event: events.Disease) -> str:
    scene = game.scene(seq)
    if scene is None or event.id not in scene.library:
        return f"{event.name} is written into the library"
    old, new = vocabulary.dump(scene.library[event.id]), vocabulary.dump(event)
    changed = [label(name) for name in old | new if old.get(name) != new.get(name) and name != "before"]
    return f"{event.name} gets a new version" + (f", with changes to {phrases.listed(changed)}" if changed else "")


_SENTENCES: dict[str, Callable[[Game, Any], str]] = {
    "campaign": lambda game, e: f"The campaign begins, playing {game.system.title}{_details(e, 'rules', 'revision')}",
    "settings": lambda _, e: f"House rules change: {values(e.changes)}",
    "character": lambda _, e: f"{e.name} joins the story{_details(e, 'name')}",
    "character_change": _character_change,
    "exposure": lambda game, e: exposure(game, e, e.characters) + _details(e, "disease", "source", "secret"),
    "contact": lambda game, e: f"{'Secret contact' if e.secret else 'Contact'} between {names(game, e.characters)}",
    "time": lambda game, e: passing(game, e, e.names()),
    "rest": lambda game, e: passing(game, e, e.names()),
    "diagnosis": _care,
    "treatment": _care,
    "cure": lambda game, e: f"{game.name(e.character)} is cured of {disease_name(game, e.disease)}",
    "reveal": lambda game, e: f"The players learn that {game.name(e.character)} has {disease_name(game, e.disease)}",
    "ruling": _ruling,
    "plan": lambda game, e: f"A plan begins: {plan(game, e)}",
    "continue": lambda _, e: "The plan goes on" + (", with the server rolling the rest" if e.roll else ""),
    "halt": lambda _game, _: "The plan is given up",
    "note": lambda _, e: f"{'Note' if e.public else 'GM’s note'}{f' on #{e.event}' if e.event else ''}: {e.text}",
    "game_night": lambda _, e: "A game night begins" + (f": {e.title}" if e.title else ""),
    "undo": _undo,
    "correction": _correction,
}
