"""All that a player is ever told, for pages, sockets and the API alike.

Everything here is built up from an allow-list, never by deleting from the GM's view. Nothing may depend
on a seq, or on an infection that has not come to light.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from campaign.audience import phrases, sentences, shapes
from campaign.audience.shapes import View
from diseases import events
from diseases.checks import Check, Key
from diseases.game import Game
from diseases.sheets import Infection, Sheet
from diseases.state import first


def called(infection: Infection) -> str:
    """How players refer to an illness: by its disease's id once they know it, and until then by a handle."""
    return str(infection.disease.id) if infection.named else infection.handle


def party(game: Game, own: Collection[str]) -> list[str]:
    """A player's characters, and those who share a group with one.

    With none, as for the display: those in no group or, if all are in one, the first character's.
    """
    profiles, sheets = game.state.profiles, game.state.sheets
    groups = {profiles[who].group for who in own if who in profiles}
    if not own:
        named = [profile.group for profile in profiles.values()]
        groups = {""} if "" in named else set(named[:1])
    return [who for who, one in profiles.items() if who in own or (one.group in groups and not sheets[who].retired)]


def attempts(game: Game, own: Collection[str]) -> set[tuple[str, str]]:
    """What their characters have tried on whom since game time last passed."""
    return {(one.type, one.character) for one in game.attempts() if isinstance(one, events.Care) and one.carer in own}


def state(game: Game, own: Collection[str]) -> View:
    settings = game.state.settings
    return {
        "clock": game.state.clock,
        "rules": game.system.name,
        "settings": {"typed_dice": settings.typed_dice, "rerolls": settings.rerolls},
        "characters": [(_own if who in own else _companion)(game, game.sheet(who)) for who in party(game, own)],
        "checks": [_check(game, one) for one in game.checks() if one.roller in own and not one.hidden],
    }


def seen(sheet: Sheet) -> list[Infection]:
    # In the order of coming to light, since the order of catching is a secret.
    return sorted((one for one in sheet.infections if one.seen), key=lambda one: one.seen)


def _companion(game: Game, sheet: Sheet) -> View:
    return {
        "id": sheet.id,
        "name": game.name(sheet.id),
        "yours": False,
        "alive": sheet.alive,
        "infections": [_outward(game, one) for one in seen(sheet)],
    }


def _outward(game: Game, infection: Infection) -> View:
    # What a fatal stage says, such as that the dead rise, would name the disease.
    unspeakable = (
        not infection.named and infection.stage and game.system.stages(infection.disease)[infection.stage - 1].fatal
    )
    return {
        "disease": called(infection),
        "name": infection.disease.name if infection.named else "Unknown illness",
        "named": infection.named,
        "stage": None,
        "symptoms": "It was fatal." if unspeakable else game.system.symptoms(infection),
    }


def _own(game: Game, sheet: Sheet) -> View:
    return _companion(game, sheet) | {
        "yours": True,
        "retired": sheet.retired,
        "waiting": _is_waiting(game, sheet.id),
        "scores": dict(sorted(sheet.scores.items())),
        "immune": shapes.immunities(game, sheet, to_players=True),
        "infections": [_illness(game, sheet, one) if one.named else _outward(game, one) for one in seen(sheet)],
        **game.system.sheet_facts(sheet, to_players=True),
    }


def _is_waiting(game: Game, who: str) -> bool:
    """After a repair someone can be held at a secret contact, and must not be told so."""
    queue = game.state.queues.get(who)
    return who in game.state.stops or not (queue is None or getattr(first(queue).event, "secret", False))


def _illness(game: Game, sheet: Sheet, infection: Infection) -> View:
    # Before symptoms, the next thing due is the end of an incubation, which only the GM knows.
    due = {"next_check": game.system.next_check(infection)} if infection.stage else {}
    return shapes.illness(game, sheet, infection) | due


def _check(game: Game, check: Check) -> View:
    about = check.about
    view = shapes.check(game, check, judged=about is None or about.named)
    # The odds of a diagnosis would say what there is to find.
    return view | {"disease": about and called(about), "odds": view["odds"] if about else []}


def care_offers(game: Game, own: Collection[str], patient: str) -> list[View]:
    """The diagnoses and treatments that their characters could try on someone now."""
    if not game.system.has_carers:
        return []
    sheet, offers = game.sheet(patient), []
    for carer in own:
        if carer not in game.state.sheets or game.sheet(carer).stopped is not None:
            continue
        # Anyone may be examined, the healthy and the dead too.
        if "diagnosis" in game.system.vocabulary.types:
            offers.append({"type": "diagnosis", "character": patient, "carer": carer})
        useful = {getattr(one, "disease", None) for one in game.system.care(sheet, carer) if sheet.alive}
        offers += [
            {"type": "treatment", "character": patient, "carer": carer, "disease": called(one)}
            for one in seen(sheet)
            if one.disease.id in useful and one is sheet.infection(one.disease.id)
        ]
    return offers


# Their own history


def history(game: Game, own: Sequence[str], seqs: Iterable[int]) -> Iterator[View]:
    return (item(game, own, seq) for seq in known(game, own, seqs))


def known(game: Game, own: Collection[str], seqs: Iterable[int]) -> Iterator[int]:
    """Those of these events that a player may know of."""
    mine, event_at = frozenset(own), game.story.event
    for seq in seqs:
        event = event_at(seq)
        if type(event) is events.LoggedRoll:
            if not event.hidden and (event.roller in mine or event.patient in mine):
                yield seq
        elif event.type in _FOR_ALL:
            if event.type != "note" or event.public:
                yield seq
        elif event.type == "character":
            if event.id in mine:
                yield seq
        elif mine.isdisjoint(event.names()):
            continue
        elif event.type in _IF_FELT:
            if _felt(game, mine, seq):
                yield seq
        elif event.type in _IF_NAMED and not getattr(event, "secret", False):
            yield seq


_FOR_ALL = frozenset({"time", "rest", "note", "game_night"})
_IF_NAMED = frozenset({"exposure", "contact", "diagnosis", "treatment", "character_change"})
# These may be about a hidden infection, so a player learns of them only by what they visibly change.
_IF_FELT = frozenset({"cure", "reveal", "ruling"})


def item(game: Game, own: Sequence[str], seq: int) -> View:
    event = game.story.event(seq)
    if isinstance(event, events.LoggedRoll):
        return _roll(game, own, seq, event)
    status, scene = game.status(seq), game.scene(seq)
    if status == "waiting" and scene and not any(_is_waiting(game, w) and game.waits_for(w, scene) for w in own):
        status = "applied"
    view: View = {"type": event.type, "status": status, "text": _text(game, own, seq, event)}
    return view | ({"clock": scene.start} if scene else {})


def _felt(game: Game, own: Collection[str], seq: int) -> list[str]:
    changes = [one for one in game.changes(seq) if one.visible and one.character in own]
    return [phrases.changed(game, one, to_players=True) for one in changes]


def _text(game: Game, own: Sequence[str], seq: int, event: Any) -> str:
    if seq in game.story.undone and event.type in ("note", "exposure"):
        return "Something that the GM took back"  # Perhaps because it was meant to be secret.
    if isinstance(event, events.Passing):
        companions = set(party(game, own)) if event.names() else ()
        return sentences.passing(game, event, [who for who in event.names() if who in companions])
    if event.type in _IF_FELT:
        return "; ".join(_felt(game, own, seq))
    if isinstance(event, events.Exposure):
        return sentences.exposure(game, event, [who for who in event.characters if who in own])
    if isinstance(event, events.Note):
        return event.text
    if event.type in ("diagnosis", "treatment"):
        return sentences.care(game, event)
    # All that is left is about the player's own characters, or is for everyone.
    assert event.type in ("character", "character_change", "contact", "game_night")
    return sentences.sentence(game, seq)


def _roll(game: Game, own: Sequence[str], seq: int, roll: events.LoggedRoll) -> View:
    result, who = game.result(seq), game.name(roll.roller)
    view: View = {"type": "roll", "check": roll.check, "roller": roll.roller, "reroll": bool(roll.reroll)}
    view |= {
        "rerolled": game.is_rerolled(seq),
        "typed": bool(roll.typed),
        "corrected": seq in game.story.corrected,
        "dice": roll.dice,
    }
    if result is None or result.check.hidden:
        status = "undone" if seq in game.story.undone else "unused"
        title = phrases.check_title(Key.of(roll).kind)
        return view | {"status": status, "text": f"{who}, {title.lower()}: {phrases.faces(roll)}"}
    check = result.check
    judged = check.about is None or check.about.named
    title = phrases.check_title(check.kind, phrases.illness_name(check.about, to_players=True))
    # Another's scores are their own business, so their patient hears only how it went.
    words = result.verdict.words if judged else "rolled"
    outcome = phrases.explained(result, judged=judged) if roll.roller in own else words
    return view | {
        "status": "applied",
        "clock": check.at,
        "text": f"{who}, {title[0].lower()}{title[1:]}: {outcome}",
        "tone": result.verdict.tone if judged else "even",
        "effects": _felt(game, own, seq),
    }
