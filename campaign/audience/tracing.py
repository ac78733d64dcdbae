"""Looking back over how diseases spread: why someone is ill, how an outbreak went, what happened last time."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from campaign.audience import phrases, player
from diseases import durations, events
from diseases.durations import DAY
from diseases.game import Game
from diseases.journal import Change
from diseases.log import between

CONDITIONS = ("incubating", "ill", "recovered", "dead")
MOST_SAMPLES = 60


class Link(NamedTuple):
    """One person's part in a chain of infection: the event that exposed them, and their rolls in it."""

    character: str
    seqs: list[int]


def why(game: Game, who: str, disease: str, origin: int) -> list[Link]:
    """From the first case to this one."""
    chain, source = [], (who, origin)
    while caught := next(
        (one for one in _catches(game, source[0], disease) if one.infection.origin == source[1]), None
    ):
        who, origin = source
        rolls = [
            seq
            for key, seqs in game.log.rolls.copy().items()
            if key.startswith(f"{who}/{disease}/")
            for seq in seqs
            if (result := game.result(seq))
            and result.check.about
            and result.check.about.origin == origin
            and (result.check.event == origin or not result.check.about.stage)
        ]
        chain.append(Link(who, [origin, *sorted(rolls)]))
        if not (source := caught.infection.carrier):
            break
    return chain[::-1]


def _catches(game: Game, who: str, disease: str) -> Iterator[Change]:
    course = game.journal.courses.get(who, ())
    return (one for one in course if one.after and not one.before and one.after.disease.id == disease)


def cases(game: Game, disease: str, people: Collection[str]) -> list[Change]:
    """Each time that one of these people caught a disease, oldest first."""
    found = (case for who in people for case in _catches(game, who, disease))
    return sorted(found, key=lambda case: (case.at, case.infection.origin, case.character))


def curve(game: Game, disease: str, people: Collection[str]) -> list[tuple[int, list[int]]]:
    """How many are in each of the CONDITIONS, at times from the first case until now."""
    moves: dict[int, Counter[str | None]] = {}
    for who in people:
        for (_, old), (at, new) in pairwise([(0, None), *_conditions(game, who, disease)]):
            moves.setdefault(at, Counter()).update({old: -1, new: 1} if old != new else {})
    if not moves:
        return []
    times, now = sorted(moves), game.state.clock
    totals = [list(accumulate(moves[at][condition] for at in times)) for condition in CONDITIONS]
    step = DAY * (1 + (now - times[0]) // (DAY * MOST_SAMPLES))
    samples = [*range(times[0], now, step), now]
    return [(at, [total[bisect_right(times, at) - 1] for total in totals]) for at in samples]


def _conditions(game: Game, who: str, disease: str) -> Iterator[tuple[int, str | None]]:
    stages: dict[int, int] = {}
    was_ill = False
    for change in reversed(list(game.journal.courses.get(who, ()))):
        if change.infection and change.infection.disease.id == disease:
            stages.pop(change.infection.origin, None)
            stages |= {change.after.origin: change.after.stage} if change.after else {}
        elif change.infection or not stages:
            continue
        was_ill = was_ill or any(stages.values())
        sick = "dead" if not change.alive else "ill" if any(stages.values()) else "incubating"
        yield change.at, sick if stages else "recovered" if was_ill else None


def recap(game: Game) -> str:
    """The last game night in which anything happened, in only what every player may know."""
    nights = [seq for seq in between(game.log.happenings, 0, game.head) if _is(game, seq, events.GameNight)]
    ends = [seq - 1 for seq in nights] + [game.head]
    for start, end in zip(reversed([1, *nights]), reversed(ends), strict=True):
        if lines := _public_lines(game, range(start + 1, end + 1)):
            title = getattr(game.story.event(start), "title", "")
            return "\n".join([f"Last time{': ' if title else ''}{title}", "", *lines])
    return "Nothing has happened yet that the players know of."


def _is(game: Game, seq: int, kind: type) -> bool:
    return isinstance(game.log[seq].event, kind) and seq not in game.story.undone


def _public_lines(game: Game, seqs: range) -> list[str]:
    party = set(player.party(game, ()))
    told: list[tuple[int, str, str]] = []
    for seq in seqs:
        if _is(game, seq, events.Note) and (note := game.story.event(seq)).public:
            told.append((game.time_of(seq), "", note.text))
        for change in game.changes(seq):
            if change.visible and change.character in party:
                told.append(
                    (change.at, change.character, phrases.changed(game, change, to_players=True, with_stage=False))
                )
    # Ties go by character, since which of them the server rolled for first may be a secret.
    return [f"{durations.clock(at)}: {text}" for at, _, text in sorted(told, key=lambda one: one[:2])]
