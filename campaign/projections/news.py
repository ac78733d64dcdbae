"""Who has died, fallen ill and recovered over some time. It holds only what has shown."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from campaign.projections.names import Names
from diseases import events
from diseases.engine.game import Game
from diseases.engine.outcomes import Outcome
from diseases.engine.town import group_key
from diseases.values import durations
from diseases.values.text import count, listed

Fate = Literal["died", "fell ill", "recovered"]
FATES: tuple[Fate, ...] = ("died", "fell ill", "recovered")
NAMES_SHOWN = 12
NAMES_TOLD = 8  # To players.


class Heading(Struct, frozen=True):
    count: int
    fate: Fate
    names: str


class Report(Struct, frozen=True, kw_only=True):
    since: int  # Game time.
    headings: list[Heading]
    left_out: str  # The groups of which players would not be told.
    for_players: str  # Empty if none of it is about the town.

    @property
    def headline(self) -> str:
        return _headline(self.headings)


class Published(Struct, frozen=True):
    at: int
    text: str


def latest(game: Game) -> Published | None:
    scene = game.latest("news")
    return Published(scene.start, scene.event.text) if scene and isinstance(scene.event, events.News) else None


def fresh(game: Game) -> list[Published]:
    """The latest news and public note, newest first, until they are over a day old."""
    scenes = sorted(filter(None, map(game.latest, ("news", "note"))), key=lambda scene: -scene.order)
    recent = (scene for scene in scenes if game.state.clock - scene.start <= durations.DAY)
    return [Published(one.start, one.event.text) for one in recent if isinstance(one.event, events.News | events.Note)]


def unpublished(game: Game, first: int = 1) -> Report | None:
    """Since the last news or the event `first`, whichever is later. It leaves out those who are in no group."""
    first = max(first, game.state.latest.get("news", 1))
    scene = game.scene_at(first)
    caused = game.journal.outcomes_within(range(first, game.head + 1))
    # After a repair, new rolls decide old days.
    fates = _fates(game, (one for one in caused if scene is None or one.scene.order >= scene.order))
    profiles = game.state.profiles
    fates = {who: fate for who, fate in fates.items() if profiles[who].group}
    if not fates:
        return None
    since = game.time_of(first)
    in_town = groups_in_town(game)
    public = {who: fate for who, fate in fates.items() if group_key(profiles[who].group) in in_town}
    left_out = listed(sorted({profiles[who].group for who in fates if who not in public}))
    return Report(
        since=since, left_out=left_out, headings=_headings(game, fates), for_players=_for_players(game, public, since)
    )


def of_the_time_just_passed(game: Game) -> Report | None:
    """Until the GM does something else."""
    scene = next((one for one in game.scenes_since(None) if not one.event.is_drawn()), None)
    if scene is None or game.state.journey or not isinstance(scene.event, events.Stretch | events.Lapse):
        return None
    return unpublished(game, game.plan_behind(scene.seq) or game.log[scene.seq].action)


def _fates(game: Game, outcomes: Iterable[Outcome]) -> dict[str, Fate]:
    """The last word on each person."""
    found: dict[str, Fate] = {}
    for outcome in sorted((one for one in outcomes if one.visible), key=lambda one: (one.at, one.step)):
        if fate := _fate(game, outcome):
            found[outcome.character] = fate
        elif outcome.kind == "revived":
            found.pop(outcome.character, None)
    return found


def _fate(game: Game, outcome: Outcome) -> Fate | None:
    before = outcome.before
    if outcome.kind == "died":
        return "died"
    if outcome.kind == "recovered":
        return "recovered" if before and before.stage else None
    if outcome.kind in ("fell_ill", "worsened") and outcome.after and game.system.shows(outcome.after):
        return None if before and before.stage and game.system.shows(before) else "fell ill"
    return None


def _headings(game: Game, fates: dict[str, Fate]) -> list[Heading]:
    people = {fate: sorted((who for who in fates if fates[who] == fate), key=game.name) for fate in FATES}
    return [Heading(len(ids), fate, Names(game).at_most(NAMES_SHOWN, ids)) for fate, ids in people.items() if ids]


def _headline(headings: list[Heading]) -> str:
    return ", ".join(f"{one.count:,} {one.fate}" for one in headings)


def groups_in_town(game: Game) -> set[str]:
    """A group that no order is about may be one that the players do not know of."""
    town = game.state.town
    reached = (group_key(name) for source in town.sources.values() for name in source.order.groups)
    return {*town.groups, *reached}


def _for_players(game: Game, fates: dict[str, Fate], since: int) -> str:
    """It names only those of the groups that they have been shown."""
    if not fates:
        return ""
    lines = [f"{_headline(_headings(game, fates))} since {durations.day(since)}."]
    for fate in FATES:
        people = [who for who in fates if fates[who] == fate]
        names = sorted(game.name(who) for who in people if game.is_shown(who))[:NAMES_TOLD]
        others = len(people) - len(names)
        if names:
            lines.append(f"{fate.capitalize()}: {listed([*names, count(others, 'other')] if others else names)}.")
    return "\n".join(lines)
