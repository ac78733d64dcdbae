"""What a repair would change. A preview rolls nothing and appends nothing."""

from campaign.audience import gm, phrases, sentences
from campaign.audience.shapes import View
from campaign.log import store
from campaign.models import Campaign
from diseases import events
from diseases.checks import Result
from diseases.game import Game
from diseases.refusals import Invalid

ROLLS_LISTED = 200


def of(campaign: Campaign, event: events.Event) -> View:
    if isinstance(event, events.Roll):
        raise Invalid("A roll cannot be previewed. Its check lists the odds.")
    with store.trial(campaign) as action:
        action.declare(event)
        return _compare(action.before, action.game)


def _compare(before: Game, after: Game) -> View:
    was_open = {check.key for check in before.checks()}
    rolls: dict[str, list[int]] = {"rejudged": [], "unused": [], "counted": []}
    for seq in after.journal.meanings.unshared(before.journal.meanings):
        old, new = before.result(seq), after.result(seq)
        if old and new and _judgement(old) != _judgement(new):
            rolls["rejudged"].append(seq)
        elif bool(old) != bool(new) and seq not in after.story.undone:
            rolls["counted" if new else "unused"].append(seq)
    people = [_difference(before, after, who) for who in {**before.state.sheets, **after.state.sheets}]
    return {
        "seq": before.head,
        "clock": {"before": before.state.clock, "after": after.state.clock},
        "characters": sorted(filter(None, people), key=lambda one: one["fate"] is None),
        **{
            kind: {"count": len(seqs), "rolls": [_roll(before, after, seq) for seq in seqs[:ROLLS_LISTED]]}
            for kind, seqs in rolls.items()
        },
        "owed": [
            {
                "roller": after.name(check.roller),
                "title": gm.check(after, check)["title"],
                "by_server": after.is_servers(check),
            }
            for check in after.checks()
            if check.key not in was_open
        ],
    }


def _judgement(result: Result) -> tuple[object, ...]:
    return result.total, result.check.dc, result.verdict


def _roll(before: Game, after: Game, seq: int) -> View:
    result = after.result(seq)
    return {"seq": seq, "before": sentences.sentence(before, seq), "after": result and phrases.explained(result)}


def _difference(before: Game, after: Game, who: str) -> View | None:
    old, new = (gm.character(game, who) if who in game.state.sheets else None for game in (before, after))
    if old == new:
        return None
    fate = ("lives again" if new["alive"] else "dies") if old and new and old["alive"] != new["alive"] else None
    return {"id": who, "name": (new or old or {})["name"], "fate": fate, "before": old, "after": new}
