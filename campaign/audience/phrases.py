"""Checks, results and changes of health in words. These say whatever they are handed: callers decide what is safe."""

from collections.abc import Sequence

from diseases import halves
from diseases.checks import Result
from diseases.events import Roll
from diseases.game import Game
from diseases.journal import Change
from diseases.sheets import Infection

UNKNOWN = "an unknown illness"
NAMES_SHOWN = 5
_CHECKS = {
    "exposure": "Exposure to {}",
    "onset": "Onset of {}",
    "progression": "Progression of {}",
    "treatment": "Treatment of {}",
    "points": "Points from {}",
    "period": "A length of time in {}",
}
_WITHOUT_DISEASE = {"points": "Points from treatment"}


def names(game: Game, ids: Sequence[str]) -> str:
    shown = [game.name(who) for who in ids[:NAMES_SHOWN]]
    if len(ids) > NAMES_SHOWN:
        shown[-1] = f"{len(ids) - NAMES_SHOWN + 1:,} others"
    return listed(shown)


def label(field: str) -> str:
    """A field's name in words. One as short as "st" or "dc" is an abbreviation."""
    return " ".join(word.upper() if len(word) <= 2 else word for word in field.split("_"))


def listed(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def disease_name(game: Game, disease: str) -> str:
    found = game.state.library.get(disease)
    return found.name if found else disease


def illness_name(infection: Infection | None, *, to_players: bool) -> str:
    if infection is None:
        return ""
    return UNKNOWN if to_players and not infection.named else infection.disease.name


def check_title(kind: str, illness: str = "") -> str:
    if not illness:
        return _WITHOUT_DISEASE.get(kind, kind.capitalize())
    return _CHECKS.get(kind, f"{kind.capitalize()} for {{}}").format(illness)


def faces(roll: Roll) -> str:
    if roll.dice is None:
        return f"{halves.show(roll.total or 0)} in all"
    if roll.edge:
        return f"{listed([str(face) for face in roll.dice])} with {roll.edge}"
    return " + ".join(map(str, roll.dice))


def terms(parts: Sequence[tuple[str, float]]) -> str:
    return " ".join(f"{halves.term(value)} {name}".strip() for name, value in parts if value)


def explained(result: Result, *, judged: bool = True) -> str:
    """Each term of a roll's sum: "14 + 2 Resilience − 10 injury = 6 against 15: failed"."""
    check, roll = result.check, result.roll
    text = f"{result.faces} ({faces(roll)})" if roll.edge else faces(roll)
    constant = 0 if roll.dice is None else check.dice.constant
    added = terms((("", constant), *check.terms, (roll.note or "situation", roll.bonus or 0)))
    if added or check.dice.count > 1:
        text = f"{text} {added} = {halves.show(result.total)}".replace("  ", " ")
    if not judged:
        return text
    if check.dc is not None:
        text += f" against {check.dc}" + (f" (a natural {result.faces})" if result.turned_on_its_face else "")
    return f"{text}: {result.verdict.words}"


def changed(game: Game, change: Change, *, to_players: bool, with_stage: bool = True) -> str:
    who, before, after = game.name(change.character), change.before, change.after
    if change.infection is None:
        return f"{who} lives again" if change.alive else f"{who} dies"
    if to_players and before and not before.seen:
        before = None
    name = illness_name(change.infection, to_players=to_players)
    if after is None:
        return f"{who} recovers from {name}" if change.infection.stage else f"{who} is rid of {name}"
    stage = (
        f" ({game.system.stage_name(after.stage).lower()})" if with_stage and (after.named or not to_players) else ""
    )
    if before is None or (after.stage and not before.stage):
        return f"{who} falls ill with {name}{stage}" if after.stage else f"{who} is carrying {name}"
    if after.stage == before.stage:
        return f"{who}’s illness is known to be {name}"
    trend = "worsens" if after.stage > before.stage else "eases"
    return f"{who}’s {name.removeprefix('an ')} {trend}{stage}"
