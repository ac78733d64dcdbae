"""The audit: events with who, when, status and consequence, for the GM."""

from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from campaign.projections import outcome_words, phrases, sentences, standing
from campaign.projections.filters import Filter
from campaign.projections.search import Search
from campaign.projections.summaries import Mention, summary
from diseases import events
from diseases.engine.game import Game, Status
from diseases.engine.hindsight import Hindsight
from diseases.engine.outcomes import Outcome
from diseases.events import records
from diseases.events.records import Json
from diseases.rules.checks import CheckName
from diseases.values.text import count

EFFECTS_SHOWN = 6  # More are summed up.
UNFOLDED = 3  # An action with more events than this shows only its first.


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
    effects: list[str]


class Line(Struct, frozen=True, kw_only=True):
    """An event for a page."""

    seq: int
    type: str
    credit: str  # Who logged it.
    at: str
    clock: int
    status: Status
    tags: list[str]
    text: str
    reason: str
    remark: str
    effects: list[str]  # In story order.
    summary: list[Mention]  # In place of the effects, if they are many or are those of a whole action.
    links: list[Mention]
    came_with_it: int  # For the first event of an action: how many more there are.
    is_folded: bool = False  # It stands for those too.
    then: str = ""  # What a roll meant when it was made, if a repair has changed that.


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
        effects=sentences.effects(game, seq),
    )


def line(game: Game, seq: int, outcomes: list[Outcome] | None = None) -> Line:
    """It tells of all the event's outcomes, unless it is given some."""
    entry = game.log[seq]
    if outcomes is None:
        outcomes = game.outcomes(seq)
    are_many = len(outcomes) > EFFECTS_SHOWN
    return Line(
        seq=seq,
        type=entry.event.type,
        credit=sentences.credit(game, seq),
        at=entry.at,
        clock=game.time_of(seq),
        status=game.status(seq),
        tags=standing.tags(game, seq),
        text=sentences.sentence(game, seq),
        reason=sentences.reason(game, seq),
        remark=standing.remark(game, seq),
        effects=[] if are_many else [outcome_words.for_gm(game, outcome) for outcome in outcomes],
        summary=summary(game, outcomes) if are_many else [],
        links=standing.links(game, seq),
        came_with_it=len(game.action(seq)) - 1 if entry.action == seq else 0,
    )


def leading(game: Game, action: range, net_result: list[Mention] | None = None) -> Line:
    """An action's first line. That of a long one stands for the rest, and gives their net result."""
    if len(action) <= UNFOLDED:
        return line(game, action[0])
    first = line(game, action[0], [])
    if others := _likewise(game, action):
        first = replace(first, text=f"{first.text}, and the same for {count(others, 'other')}")
    if net_result is None:
        net_result = summary(game, game.journal.outcomes_within(action))
    return replace(first, is_folded=True, summary=net_result)


def _likewise(game: Game, action: range) -> int:
    """How many more characters had the same done to them in one click."""
    entries = game.log.entries
    first = entries[action[0] - 1].event
    if not isinstance(first, events.Personal | events.CharacterChange):
        return 0
    return sum(entries[seq - 1].event.type == first.type for seq in action[1:])


def actions(game: Game, before: int) -> Iterator[range]:
    """Newest first."""
    seq = min(before - 1, game.head)
    while seq > 0:
        first = game.log[seq].action
        yield range(first, seq + 1)
        seq = first - 1


def page(
    game: Game, hindsight: Hindsight, wanted: Filter, *, before: int, size: int, unfold: int | None = None
) -> list[Line]:
    """Lines from `before` back, newest first. Unfiltered, a long action is one line that counts the rest."""
    if wanted:
        span = wanted.span(game)
        seqs = islice(wanted.apply(game, hindsight, reversed(range(span.start, min(before, span.stop)))), size)
        lines = [_found_line(game, seq, wanted) for seq in seqs]
    else:
        lines = _folded_lines(game, before, size, unfold)
    return [_with_first_meaning(game, hindsight, one) for one in lines]


def _folded_lines(game: Game, before: int, size: int, unfold: int | None) -> list[Line]:
    lines: list[Line] = []
    for action in actions(game, before):
        if len(lines) >= size:
            break
        whole = game.action(action[0])
        if len(whole) <= UNFOLDED:
            lines += [line(game, seq) for seq in reversed(action[1:])]
        elif unfold and unfold in action[1:]:
            lines.append(line(game, unfold))
        lines.append(leading(game, whole))
    return lines


def _found_line(game: Game, seq: int, wanted: Filter) -> Line:
    action = game.action(seq)
    if wanted.action or seq != action[0] or not isinstance(game.log[seq].event, events.Plan):
        return line(game, seq, _sought(game, game.outcomes(seq), wanted))
    return replace(line(game, seq), summary=summary(game, _about_topic(game.journal.outcomes_within(action), wanted)))


def _about_topic(outcomes: Iterable[Outcome], wanted: Filter) -> list[Outcome]:
    return [one for one in outcomes if wanted.character in ("", one.character) and wanted.disease in ("", one.disease)]


def _sought(game: Game, outcomes: list[Outcome], wanted: Filter) -> list[Outcome]:
    """Of an event's many outcomes, those for which the filter found it, lest they be lost in a count."""
    if len(outcomes) <= EFFECTS_SHOWN:
        return outcomes
    found = _about_topic(outcomes, wanted)
    if search := Search(wanted.words):
        return [one for one in found if search.matches(outcome_words.for_gm(game, one))] or found
    return found


def _with_first_meaning(game: Game, hindsight: Hindsight, plain: Line) -> Line:
    first = hindsight.first_result(game, plain.seq) if plain.type == "roll" else None
    now = game.result(plain.seq)
    if first is None or first is now:
        return plain
    then = phrases.explained(first)
    return plain if now and phrases.explained(now) == then else replace(plain, then=then)
