"""How an event stands in the story, in the history's words: its tags, why it does not count, and its links."""

from campaign.projections.summaries import Mention
from diseases import events
from diseases.engine.game import Game


def tags(game: Game, seq: int) -> list[str]:
    found = []
    status = game.status(seq)
    if status == "unused" and game.replacement(seq):
        found.append("rerolled" if game.is_rerolled(seq) else "replaced")
    elif status == "unused" and game.is_on_hold(seq):
        found.append("on hold")
    elif status != "applied":
        found.append(status)
    if seq in game.story.corrected:
        found.append("corrected")
    event = game.log[seq].event
    if isinstance(event, events.LoggedRoll) and event.hidden:
        found.append("hidden roll")
    return found


def remark(game: Game, seq: int) -> str:
    """Why a roll does not count, said on its own line and on that of the repair which restored or corrected it."""
    if seq in game.story.undone:
        return ""
    event = game.story.event(seq)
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


def links(game: Game, seq: int) -> list[Mention]:
    """The events that it is about, and those that are about it."""
    event = game.story.event(seq)
    found = []
    if isinstance(event, events.Repair | events.Note) and event.event:
        found.append(Mention(event.event, "about"))
    if isinstance(event, events.Happening) and event.before:
        found.append(Mention(event.before, "put in before"))
    remarks = [one for one in game.log.remarks.get(seq, ()) if one <= game.head]
    undo = game.story.undone.get(seq)
    if undo and undo not in remarks:
        remarks.append(undo)
    return found + [Mention(one, game.log[one].event.type) for one in remarks]
