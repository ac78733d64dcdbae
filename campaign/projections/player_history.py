"""All that a player is told of the past. Each event declares whether they may know of it, and how it reads to them."""

from collections.abc import Collection, Iterable, Iterator

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from campaign.projections import outcome_words, phrases, player
from campaign.projections.names import STRANGER, PlayerNames
from diseases import events
from diseases.engine.game import Game, Status
from diseases.events import Visibility
from diseases.rules.checks import CheckName, Result, Tone, Verdict
from diseases.values.text import lower_first, upper_first


class Item(Struct, frozen=True, kw_only=True, cache_hash=True):
    type: str
    status: Status
    text: str
    clock: int | UnsetType = UNSET  # Unset if it has no place in the story now.


class RollItem(Item, frozen=True, kw_only=True):
    check: str
    roller: str
    dice: tuple[int, ...] | None
    typed: bool
    by_server: bool  # It is of a kind that only the server rolls, such as damage.
    corrected: bool
    reroll: bool
    rerolled: bool
    on_hold: bool  # It may count again once an earlier roll is made.
    tone: Tone
    effects: tuple[str, ...]
    # The same in parts, for a roll that counts and is their own.
    called: str = ""
    die: str = ""
    verdict: str = ""
    sum: str = ""

    @property
    def standing(self) -> str:
        if self.rerolled:
            return "rerolled"
        return "on hold" if self.on_hold else self.status


def items(game: Game, own: Collection[str], seqs: Iterable[int]) -> list[Item]:
    return [item(game, own, seq) for seq in known(game, own, seqs)]


def known(game: Game, own: Collection[str], seqs: Iterable[int]) -> Iterator[int]:
    """Those of these events that a player may know of."""
    mine = frozenset(own)
    event_at = game.story.event
    for seq in seqs:
        event = event_at(seq)
        if type(event) is events.LoggedRoll:  # Most of a log, so it is asked no more than it must be.
            if (
                not event.hidden
                and (event.roller in mine or event.patient in mine)
                and not _is_unsaid(game, seq, event)
            ):
                yield seq
        elif _may_know(game, mine, seq, event):
            yield seq


def _is_unsaid(game: Game, seq: int, roll: events.LoggedRoll) -> bool:
    """A roll goes with the event that called for it, if that was taken back or made secret."""
    if (result := game.result(seq)) and not result.check.hidden:
        return False
    occasion = CheckName.parse(roll.answers).occasion.partition("#")[0]
    if not occasion.isdecimal() or not 0 < int(occasion) < seq:
        return False
    cause = game.story.event(int(occasion))
    return _is_taken_back(game, int(occasion), cause) or cause.visibility() is Visibility.NOBODY


def _is_taken_back(game: Game, seq: int, event: events.Event) -> bool:
    """What a source brought goes when the source does."""
    return event.is_unsaid_by_undo and (seq in game.story.undone or (event.is_drawn() and game.status(seq) == "unused"))


def _may_know(game: Game, own: frozenset[str], seq: int, event: events.Event) -> bool:
    if _is_taken_back(game, seq, event):
        return False
    visibility = event.visibility()
    if visibility is Visibility.EVERYONE:
        return True
    if visibility is Visibility.NOBODY or own.isdisjoint(event.subjects()):
        return False
    return visibility is Visibility.SUBJECTS or bool(_felt(game, own, seq))


def item(game: Game, own: Collection[str], seq: int) -> Item:
    """An event that is `known` to them."""
    event = game.story.event(seq)
    if isinstance(event, events.LoggedRoll):
        return _roll(game, own, seq, event)
    scene = game.scene(seq)
    text = _text(game, own, seq, event)
    return Item(type=event.type, status=status(game, own, seq), text=text, clock=scene.start if scene else UNSET)


def status(game: Game, own: Collection[str], seq: int) -> Status:
    """Of an event other than a roll, as far as they can tell."""
    event = game.story.event(seq)
    real = game.status(seq)
    if real == "unused" and isinstance(event, events.Treatment) and not isinstance(event, events.Care):
        return "applied"  # Whether it had anything to work on may be a secret.
    if real == "waiting" and (scene := game.scene(seq)):
        is_held_up = any(player.is_waiting(game, who) and game.waits_for(who, scene) for who in own)
        return real if is_held_up else "applied"  # That it waits for someone else is not their business.
    return real


def _text(game: Game, own: Collection[str], seq: int, event: events.Event) -> str:
    if event.visibility() is Visibility.IF_FELT:
        return "; ".join(_felt(game, own, seq))
    return _opened(event.sentence_for_players(PlayerNames(game, own, seq)))


def _opened(sentence: str) -> str:
    """A name keeps the letters that it was given."""
    return upper_first(sentence) if sentence.startswith(STRANGER) else sentence


def _felt(game: Game, own: Collection[str], seq: int) -> list[str]:
    outcomes = [one for one in game.outcomes(seq) if one.visible and one.character in own]
    return [outcome_words.for_players(game, one) for one in outcomes]


def _roll(game: Game, own: Collection[str], seq: int, roll: events.LoggedRoll) -> RollItem:
    result = game.result(seq)
    if result and result.check.hidden:
        result = None
    kind = game.system.check_kind(CheckName.parse(roll.answers).kind)
    names = PlayerNames(game, own)
    status: Status
    if result:
        status = "applied"
        title = phrases.check_title(result.check, to_players=True)
        outcome = _outcome(result, is_theirs=roll.roller in own)
    else:
        status = "undone" if seq in game.story.undone else "unused"
        title = kind.title_for()
        outcome = phrases.faces(roll)
    whom = on_whom(names, roll.roller, roll.patient)
    item = RollItem(
        type=roll.type,
        status=status,
        text=_opened(f"{names.character(roll.roller)}, {lower_first(title)}{whom}: {outcome}"),
        clock=result.check.at if result else UNSET,
        check=roll.check if roll.roller in names else "",
        roller=roll.roller if roll.roller in names else STRANGER,
        dice=roll.dice,
        typed=bool(roll.typed),
        by_server=kind.by_server,
        corrected=seq in game.story.corrected,
        reroll=bool(roll.reroll),
        rerolled=game.is_rerolled(seq),
        on_hold=game.is_on_hold(seq) and player.is_waiting(game, roll.patient),
        tone=headline(game, seq, result).tone if result else "even",
        effects=tuple(_felt(game, own, seq)) if result else (),
    )
    if result is None or roll.roller not in own:
        return item
    return replace(
        item,
        called=phrases.called(game.system, result.check, to_players=True) + whom,
        die=phrases.die(result),
        verdict=headline(game, seq, result).words,
        sum=outcome,
    )


def on_whom(names: PlayerNames, roller: str, patient: str) -> str:
    """What follows the name of a check that is rolled for someone else."""
    return f" on {names.character(patient)}" if patient != roller else ""


def headline(game: Game, seq: int, result: Result) -> Verdict[None]:
    """How a roll went, for those who watch it land."""
    if any(one.kind == "died" and one.character == result.check.character for one in game.outcomes(seq)):
        return Verdict(None, "death", "bad")
    return Verdict(None, result.verdict.words, result.verdict.tone) if is_judged(result) else Verdict(None, "")


def is_judged(result: Result) -> bool:
    """Against an unknown illness they learn what they rolled, but not whether it was enough."""
    check = result.check
    return check.about is None or check.about.named or check.kind.by_server


def _outcome(result: Result, *, is_theirs: bool) -> str:
    if is_theirs:
        return phrases.explained(result, judged=is_judged(result))
    # Another's scores are their own business, so their patient hears only how it went.
    return result.verdict.words if is_judged(result) else "rolled"
