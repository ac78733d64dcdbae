"""The audit: events with who, when, status and consequence, for the GM."""

import csv
import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from campaign.audience import phrases, sentences
from campaign.audience.shapes import View
from campaign.log import cache
from campaign.models import Campaign
from diseases import durations, events, vocabulary
from diseases.checks import Key
from diseases.fields import unaccented
from diseases.game import Game
from diseases.refusals import Invalid

EFFECTS_SHOWN = 6
UNFOLDED = 3  # An action with more events than this shows only its first.


def item(game: Game, seq: int) -> View:
    """An event for the API: its fields as they now read, and its standing."""
    entry, event = game.log[seq], game.story.event(seq)
    fields = vocabulary.dump(event)
    if isinstance(event, events.LoggedRoll):
        key = Key.of(event)
        fields |= {"character": key.character, "roller": event.roller, "kind": key.kind, "disease": key.disease or None}
    return fields | {
        "seq": seq,
        "action": entry.action,
        "author": entry.author,
        "at": entry.at,
        "clock": game.time_of(seq),
        "status": game.status(seq),
        "corrected": seq in game.story.corrected,
        "text": sentences.sentence(game, seq),
    }


def effects(game: Game, seq: int) -> list[str]:
    return [phrases.changed(game, change, to_players=False) for change in game.changes(seq)]


def line(game: Game, seq: int) -> View:
    """An event for a page."""
    entry, event, found = game.log[seq], game.story.event(seq), effects(game, seq)
    if len(found) > EFFECTS_SHOWN:
        found[EFFECTS_SHOWN - 1 :] = [f"and {len(found) - EFFECTS_SHOWN + 1:,} more changes"]
    return {
        "seq": seq,
        "entry": entry,
        "event": event,
        "clock": game.time_of(seq),
        "status": game.status(seq),
        "text": sentences.sentence(game, seq),
        "effects": found,
        "undone_by": game.story.undone.get(seq),
        "corrected": seq in game.story.corrected,
        "remarks": [(one, game.log[one].event.type) for one in game.log.remarks.get(seq, ()) if one <= game.head],
        "rerolled": game.is_rerolled(seq),
        "restores": game.log.final_target(seq)[1] % 2 == 1,
    }


def audit(campaign: Campaign, game: Game, seq: int) -> View:
    """A line that also says what a roll meant when it was made, if a repair has changed that."""
    view = line(game, seq)
    if isinstance(view["event"], events.LoggedRoll):
        first, now = cache.kept(campaign).first_result(game, seq), game.result(seq)
        if first and first is not now and phrases.explained(first) != (now and phrases.explained(now)):
            view["then"] = phrases.explained(first)
    return view


def lead(game: Game, action: range) -> View:
    """What the first line of an action says for the rest of it."""
    if len(action) <= UNFOLDED:
        return {"together": len(action)}
    return {"together": len(action), "folded": len(action) - 1, "effects": [], "summary": _summary(game, action)}


def _summary(game: Game, action: range) -> list[tuple[int, str]]:
    """What a long action did to the party, each change with the event that made it. Deaths come first."""
    profiles = game.state.profiles
    changes = [
        (seq, change)
        for seq, found in game.journal.changes.within(action)
        for change in found
        if not profiles[change.character].is_extra
    ]
    changes.sort(key=lambda pair: (pair[1].infection is not None, -pair[1].at, -pair[0], pair[1].character))
    return [(seq, phrases.changed(game, change, to_players=False)) for seq, change in changes[:EFFECTS_SHOWN]]


def actions(game: Game, before: int) -> Iterator[range]:
    """Newest first."""
    seq = min(before - 1, game.head)
    while seq > 0:
        first = game.log[seq].action
        yield range(first, seq + 1)
        seq = first - 1


@dataclass(frozen=True)
class Filter:
    """Each field is a parameter in the history's address."""

    character: str = ""
    disease: str = ""
    type: str = ""
    author: str = ""
    status: str = ""
    q: str = ""

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def apply(self, game: Game, seqs: Iterable[int]) -> Iterator[int]:
        """The cheap tests come first, so that few events are put into words."""
        event, entries, words = game.story.event, game.log.entries, unaccented(self.q).split()
        if self.type:
            seqs = (seq for seq in seqs if entries[seq - 1].event.type == self.type)
        if self.author:
            seqs = (seq for seq in seqs if entries[seq - 1].author == self.author)
        if self.character:
            seqs = (seq for seq in seqs if self.character in _characters(_subject(game, seq)))
        if self.disease:
            seqs = (seq for seq in seqs if self.disease == _disease(_subject(game, seq)))
        if self.status:
            seqs = (seq for seq in seqs if game.status(seq) == self.status)
        for seq in seqs:
            if words:
                text = " ".join([sentences.sentence(game, seq), getattr(event(seq), "reason", ""), *effects(game, seq)])
                folded = text.lower() if text.isascii() else unaccented(text)
                if not all(word in folded for word in words):
                    continue
            yield seq


def _subject(game: Game, seq: int) -> Any:
    """A repair is about whatever its target is about."""
    event = game.story.event(seq)
    while isinstance(event, events.Repair):
        event = game.story.event(event.event)
    return event


def _characters(event: Any) -> tuple[str, ...]:
    if isinstance(event, events.LoggedRoll):
        return event.roller, event.patient
    return (event.id,) if isinstance(event, events.Character) else event.names()


def _disease(event: Any) -> str | None:
    if isinstance(event, events.LoggedRoll):
        return event.answers.split("/")[1]
    return event.id if isinstance(event, events.Disease) else getattr(event, "disease", None)


def _span(game: Game, within: int | None) -> range:
    if within and within > game.head:
        raise Invalid(f"action: there is no event {within}.")
    return game.action(within) if within else range(1, game.head + 1)


def page(
    campaign: Campaign, game: Game, wanted: Filter, before: int, within: int | None, size: int, unfold: int | None
) -> list[View]:
    """Lines from `before` back, newest first. Unfiltered, a long action is one line that counts the rest."""
    if wanted or within:
        span = _span(game, within)
        seqs = wanted.apply(game, range(min(before - 1, span[-1], game.head), span[0] - 1, -1))
        return [audit(campaign, game, seq) for seq in islice(seqs, size)]
    lines: list[View] = []
    for action in actions(game, before):
        if len(lines) >= size:
            break
        whole = game.action(action[0])
        folded = len(whole) > UNFOLDED
        shown = [seq for seq in (unfold,) if seq in action[1:]] if folded else reversed(action[1:])
        lines += [audit(campaign, game, seq) for seq in shown if seq]
        lines.append(audit(campaign, game, whole[0]) | lead(game, whole))
    return lines


def as_csv(game: Game, wanted: Filter, within: int | None) -> str:
    out = io.StringIO()
    out.write("\ufeff")  # Without this mark Excel does not read the file as UTF-8.
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(
        ["seq", "action", "wall time", "game time", "author", "type", "dice", "status", "event", "effects", "reason"]
    )
    for seq in wanted.apply(game, _span(game, within)):
        entry, event = game.log[seq], game.story.event(seq)
        dice = ("typed" if event.typed else "rolled") if isinstance(event, events.LoggedRoll) else ""
        status = game.status(seq) + (", corrected" if seq in game.story.corrected else "")
        texts = [entry.at, durations.clock(game.time_of(seq)), entry.author, event.type, dice, status]
        texts += [sentences.sentence(game, seq), "; ".join(effects(game, seq)), getattr(event, "reason", "")]
        writer.writerow([seq, entry.action, *map(_as_plain_text, texts)])
    return out.getvalue()


def _as_plain_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@", "＝", "＋", "－", "＠")) else cell
