"""How an event stands in the story, in the history's words: its tags, why it does not count, and its links."""

from campaign.projections.summaries import Mention
from diseases import events
from diseases.engine.game import Game
from diseases.values import durations


def tags(game: Game, seq: int) -> list[str]:
    found = []
    status = game.status(seq)
    if status == "unused" and game.replacement(seq):
        found.append("rerolled" if game.is_rerolled(seq) else "replaced")
    elif status == "unused" and game.is_on_hold(seq):
        found.append("on hold")
    elif status != "applied":
        found.append(status)
    elif isinstance(game.log[seq].event, events.Undo) and not game.story.holds(seq):
        found.append("overruled")
    if seq in game.story.corrected:
        found.append("corrected")
    event = game.log[seq].event
    if isinstance(event, events.LoggedRoll) and event.hidden:
        found.append("hidden roll")
    return found


def remark(game: Game, seq: int) -> str:
    """Why a rest or a roll does not count. For a roll it is said too on the repair that restored or corrected it."""
    if seq in game.story.undone:
        return ""
    event = game.story.event(seq)
    if isinstance(event, events.Rest):
        return _on_rest(game, seq, event)
    if isinstance(event, events.Undo) and (text := _on_undo(game, event)):
        return text
    if isinstance(event, events.Correction) and _changes_draws(game, event):
        return "Who was drawn so far stays as it was. The new number holds for the draws to come."
    if isinstance(event, events.Correction) and isinstance(game.log[event.event].event, events.Plan):
        return "The time that it had passed stays as it was. The change holds only for what is left of it."
    roll = event.event if isinstance(event, events.Correction) else game.log.undo_chain(seq).target
    logged = game.log[roll].event
    if not isinstance(logged, events.LoggedRoll) or game.status(roll) != "unused":
        return ""
    subject = "It" if roll == seq else f"#{roll}"
    if replacement := game.replacement(roll):
        return f"{subject} does not count, since #{replacement} has replaced it."
    if game.is_on_hold(roll):
        return f"{subject} is on hold while {game.name(logged.patient)} waits on an earlier roll."
    return "" if roll == seq else f"#{roll} does not count, since the story no longer reaches its check."


def _on_undo(game: Game, undo: events.Undo) -> str:
    target = game.log[undo.event].event
    if isinstance(target, events.Plan) and not undo.whole_action:
        return "Only the plan itself is struck out. The time that it passed, and all that happened in it, stays."
    if isinstance(target, events.Correction):
        for later in reversed(game.log.remarks.get(target.event, ())):
            other = game.log[later].event
            stands = undo.event < later <= game.head and later not in game.story.undone
            if stands and isinstance(other, events.Correction) and other.changes.keys() >= target.changes.keys():
                return f"That changes nothing, since #{later} corrects the same thing again."
    return ""


def _changes_draws(game: Game, correction: events.Correction) -> bool:
    is_of_order = isinstance(game.log[correction.event].event, events.Order)
    return is_of_order and bool(correction.changes.keys() & {"share", "every", "meetings"})


def _on_rest(game: Game, seq: int, rest: events.Rest) -> str:
    scene = game.scene(seq)
    if scene is None or rest.cut_short or not game.system.counts_nights:
        return ""
    night = game.system.night(scene.settings)
    if scene.already + rest.duration.seconds >= night:
        return ""
    return f"Too short to count as a night, which takes {durations.words(night)}."


def links(game: Game, seq: int) -> list[Mention]:
    """The events that it is about, and those that are about it."""
    event = game.story.event(seq)
    found = []
    if isinstance(event, events.Repair | events.Note) and event.event:
        found.append(Mention(event.event, "about"))
    if isinstance(event, events.Happening) and event.before:
        found.append(Mention(event.before, "added just before"))
    remarks = [one for one in game.log.remarks.get(seq, ()) if one <= game.head]
    undo = game.story.undone.get(seq)
    if undo and undo not in remarks:
        remarks.append(undo)
    return found + [Mention(one, game.log[one].event.type) for one in remarks]
