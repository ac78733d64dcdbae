"""The audit: events with who, when, status and consequence, for the GM."""

from collections.abc import Callable, Iterator
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from campaign.projections import phrases, sentences
from campaign.projections.filters import Filter
from diseases import events
from diseases.engine.game import Game, Status
from diseases.engine.journal import Change
from diseases.events import records
from diseases.events.records import Json
from diseases.rules.checks import CheckName, Result

EFFECTS_SHOWN = 6
UNFOLDED = 3  # An action with more events than this shows only its first.
# Gives what a roll meant when it was made. That needs an earlier replay, which the caller may have at hand.
FirstResult = Callable[[int], Result | None]


class Item(Struct, frozen=True, kw_only=True):
    """An event for the API."""

    fields: Json  # As they now read.
    seq: int
    action: int
    author: str
    at: str
    clock: int
    status: Status
    corrected: bool
    text: str


class Mention(Struct, frozen=True):
    """Some words that lead to another event."""

    seq: int
    text: str


class Line(Struct, frozen=True, kw_only=True):
    """An event for a page."""

    seq: int
    type: str
    credit: str  # Who logged it.
    at: str
    clock: int
    status: Status
    text: str
    reason: str
    effects: list[str]
    hidden: bool
    corrected: bool
    rerolled: bool
    links: list[Mention]  # The events that it is about, and those that are about it.
    then: str = ""  # What a roll meant when it was made, if a repair has changed that.
    # The first line of an action speaks for the rest.
    together: int = 1
    folded: int = 0
    summary: list[Mention] = []


def item(game: Game, seq: int) -> Item:
    entry = game.log[seq]
    event = game.story.event(seq)
    fields = records.dump(event)
    if isinstance(event, events.LoggedRoll):
        name = CheckName.parse(event.answers)
        fields.update(character=name.character, roller=event.roller, kind=name.kind, disease=name.disease or None)
    return Item(
        fields=fields,
        seq=seq,
        action=entry.action,
        author=entry.author,
        at=entry.at,
        clock=game.time_of(seq),
        status=game.status(seq),
        corrected=seq in game.story.corrected,
        text=sentences.sentence(game, seq),
    )


def line(game: Game, seq: int) -> Line:
    entry = game.log[seq]
    event = game.story.event(seq)
    credit = entry.author
    if isinstance(event, events.LoggedRoll):
        credit = f"typed by {credit}" if event.typed else f"rolled by {credit}"
    return Line(
        seq=seq,
        type=event.type,
        credit=credit,
        at=entry.at,
        clock=game.time_of(seq),
        status=game.status(seq),
        text=sentences.sentence(game, seq),
        reason=sentences.reason(game, seq),
        effects=_shortened(sentences.effects(game, seq)),
        hidden=isinstance(event, events.LoggedRoll) and bool(event.hidden),
        corrected=seq in game.story.corrected,
        rerolled=game.is_rerolled(seq),
        links=_links(game, seq, event),
    )


def _shortened(effects: list[str]) -> list[str]:
    if len(effects) <= EFFECTS_SHOWN:
        return effects
    shown = effects[: EFFECTS_SHOWN - 1]
    return [*shown, f"and {len(effects) - len(shown):,} more changes"]


def _links(game: Game, seq: int, event: events.Event) -> list[Mention]:
    links = []
    if isinstance(event, events.Repair | events.Note) and event.event:
        links.append(Mention(event.event, "about"))
    if isinstance(event, events.Happening) and event.before:
        links.append(Mention(event.before, "put in before"))
    remarks = [one for one in game.log.remarks.get(seq, ()) if one <= game.head]
    undo = game.story.undone.get(seq)
    if undo and undo not in remarks:
        remarks.append(undo)
    return links + [Mention(one, game.log[one].event.type) for one in remarks]


def leading(game: Game, first: Line, action: range) -> Line:
    """An action's first line, with what it says for the rest."""
    if len(action) <= UNFOLDED:
        return replace(first, together=len(action))
    return replace(first, together=len(action), folded=len(action) - 1, effects=[], summary=_summary(game, action))


class _Caused(Struct, frozen=True):
    seq: int
    change: Change


def _summary(game: Game, action: range) -> list[Mention]:
    """What a long action did to the party, each change with the event that made it. Deaths come first."""
    profiles = game.state.profiles
    found = [
        _Caused(seq, change)
        for seq, changes in game.journal.changes.within(action).items()
        for change in changes
        if not profiles[change.character].is_extra
    ]
    found.sort(key=lambda one: (one.change.infection is not None, -one.change.at, -one.seq, one.change.character))
    return [Mention(one.seq, phrases.changed(game, one.change, to_players=False)) for one in found[:EFFECTS_SHOWN]]


def actions(game: Game, before: int) -> Iterator[range]:
    """Newest first."""
    seq = min(before - 1, game.head)
    while seq > 0:
        first = game.log[seq].action
        yield range(first, seq + 1)
        seq = first - 1


def page(
    game: Game, first_result: FirstResult, wanted: Filter, *, before: int, size: int, unfold: int | None = None
) -> list[Line]:
    """Lines from `before` back, newest first. Unfiltered, a long action is one line that counts the rest."""
    if wanted:
        span = wanted.span(game)
        seqs = wanted.apply(game, reversed(range(span.start, min(before, span.stop))))
        return [_audited(game, first_result, seq) for seq in islice(seqs, size)]
    lines: list[Line] = []
    for action in actions(game, before):
        if len(lines) >= size:
            break
        whole = game.action(action[0])
        if len(whole) <= UNFOLDED:
            lines += [_audited(game, first_result, seq) for seq in reversed(action[1:])]
        elif unfold and unfold in action[1:]:
            lines.append(_audited(game, first_result, unfold))
        lines.append(leading(game, _audited(game, first_result, whole[0]), whole))
    return lines


def _audited(game: Game, first_result: FirstResult, seq: int) -> Line:
    plain = line(game, seq)
    first = first_result(seq) if plain.type == "roll" else None
    now = game.result(seq)
    if first is None or first is now:
        return plain
    then = phrases.explained(first)
    return plain if now and phrases.explained(now) == then else replace(plain, then=then)
