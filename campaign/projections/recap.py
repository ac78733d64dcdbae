"""What happened on a game night, in story order and in only what every player may know."""

from datetime import datetime, timedelta

from msgspec import Struct

from campaign.projections import outcome_words
from diseases import events
from diseases.engine.game import Game
from diseases.values import durations

# The latest night is over once the next is started, or once it began this long ago.
LONGEST_NIGHT = timedelta(hours=12)


class Told(Struct, frozen=True):
    at: int
    order: int
    character: str
    text: str


class Evening(Struct, kw_only=True):
    seq: int  # Of the event that began it.
    number: int  # 0 is for whatever came before the first game night.
    title: str = ""
    is_over: bool = True
    told: list[Told] = []

    def in_order(self) -> list[Told]:
        """Ties go by character, since which of them the server rolled for first may be a secret."""
        return sorted(self.told, key=lambda one: (one.at, one.order, one.character))

    @property
    def name(self) -> str:
        if not self.number:
            return "Before the first game night" if self.is_over else "The story so far"
        return f"Night {self.number}: {self.title}" if self.title else f"Night {self.number}"


def evenings(game: Game, now: datetime, party: str) -> list[Evening]:
    """Oldest first, for the players of one group."""
    found = [Evening(seq=1, number=0)]
    evening_of = {}  # By the seq of each scene.
    for scene in game.scenes():
        event = scene.event
        if isinstance(event, events.GameNight):
            found.append(Evening(seq=scene.seq, number=len(found), title=event.title))
        elif isinstance(event, events.News) or (isinstance(event, events.Note) and event.public):
            found[-1].told.append(Told(scene.start, scene.order, "", event.text))
        evening_of[scene.seq] = found[-1]
    for who in game.journal.steps:
        for outcome in game.course(who):
            # It goes by who was in the party then, whoever has joined or left since.
            is_news = outcome.visible and outcome.kind not in ("hurt", "wore_off")
            if is_news and (profile := game.profile_in(outcome.scene, who)) and profile.group == party:
                text = outcome_words.for_players(game, outcome, with_stage=False)
                evening_of[outcome.scene.seq].told.append(Told(outcome.at, outcome.scene.order, who, text))
    latest = found[-1]
    latest.is_over = latest.number > 0 and now - datetime.fromisoformat(game.log[latest.seq].at) > LONGEST_NIGHT
    return found


def last_time(all_evenings: list[Evening]) -> Evening:
    """The last one that is over and has anything to tell or, failing that, the present one."""
    finished = (evening for evening in reversed(all_evenings) if evening.is_over and evening.told)
    return next(finished, all_evenings[-1])


def text(evening: Evening, *, is_last_time: bool) -> str:
    if not evening.told:
        return f"Nothing {'happened' if evening.is_over else 'has happened yet'} that the players know of."
    heading = evening.name
    if is_last_time and evening.is_over:
        heading = f"Last time: {evening.title}" if evening.title else "Last time"
    return "\n".join([heading, "", *(f"{durations.clock(one.at)}: {one.text}" for one in evening.in_order())])
