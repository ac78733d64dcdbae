"""Which repairs an event offers, on the table and in the history."""

from campaign.projections.history import Line
from campaign.views.buttons import Button, hidden
from campaign.views.page import Page
from diseases import events
from diseases.engine.game import Game


def in_history(page: Page, game: Game, line: Line) -> list[Button]:
    seq = line.seq
    event = game.story.event(seq)
    if not page.editable or event.is_fixed:
        return []
    found = []
    if line.status != "undone":
        if isinstance(event, events.Roll):
            found += for_roll(page, seq)
        elif not isinstance(event, events.Repair | events.PlanControl):
            found.append(_opener(page, "correct", "Correct it", seq))
    together = 1 if isinstance(event, events.Roll) else line.together
    is_last = seq + together - 1 == game.head
    found.append(undo(page, game, seq, undo_label(game, seq), whole_action=together > 1, at_once=is_last))
    found.append(Button("Note", page.url("declare", "note", event=seq)))
    if isinstance(event, events.Happening):
        found.append(_opener(page, "insert", "Put in before", seq))
    return found


def for_roll(page: Page, seq: int) -> list[Button]:
    return [_opener(page, "correct", "Fix the number", seq), _opener(page, "roll-again", "Roll again", seq)]


def undo(page: Page, game: Game, seq: int, label: str, *, whole_action: bool, at_once: bool) -> Button:
    """Undoes an event or, if it is undone, restores it. Unless it acts at once, it shows a preview first."""
    undone_by = game.story.undone.get(seq)
    if undone_by:
        label = "Restore"
        address = page.url("undo-action", undone_by)
    elif whole_action and game.log[seq].action > 1:
        address = page.url("undo-action", seq)
    else:
        address = page.url("undo", seq)
    posts = hidden(expect=game.head) if at_once or undone_by == game.head else ()
    return Button(label, address, posts, unseen=f" #{seq}")


def undo_label(game: Game, seq: int) -> str:
    match game.log[seq].event:
        case events.Roll():
            return "Take it back"
        case events.Undo():
            return "Restore" if game.log.undo_chain(seq).voids_target else "Undo again"
        case events.Correction():
            return "Restore the old values"
    return "This never happened"


def _opener(page: Page, name: str, label: str, seq: int) -> Button:
    return Button(label, page.url(name, seq), unseen=f" #{seq}")
