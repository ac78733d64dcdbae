"""The parts of a view that read the same to a GM and, once a disease is named, to its player."""

from itertools import islice

from msgspec import UNSET, Struct, UnsetType

from campaign.projections import outcome_words
from diseases.engine.game import Game
from diseases.engine.outcomes import Outcome
from diseases.rules.facts import Facts
from diseases.rules.sheets import Infection, Sheet
from diseases.values import durations

COURSE_SHOWN = 40
# A few days in a sick village would fill a course with these.
_UNEVENTFUL = ("other", "out_of_play", "immune", "dosed_again", "shrugged_off", "had_already")


class Illness(Struct, frozen=True, kw_only=True):
    disease: str
    name: str
    named: bool
    stage: int
    stage_name: str
    stages: int
    fatal_stages: list[int]
    symptoms: str
    contagious: bool
    carrier: bool
    next_check: int | UnsetType | None  # None means at the next rest. It is unset if there is none to tell of.
    facts: Facts

    @property
    def what_is_next(self) -> str:
        if self.next_check is UNSET:
            return ""
        what = "Next check" if self.stage else "Onset"
        when = "after a night’s rest" if self.next_check is None else durations.clock(self.next_check)
        return f"{what}: {when}"


class Modifier(Struct, frozen=True, kw_only=True):
    name: str
    gives: str
    left: int | None  # In seconds.

    @property
    def time_left(self) -> str:
        if self.left is None:
            return "until ended"
        if not self.left:
            return "ends now"
        return f"{durations.brief(self.left)} left"


class Dated(Struct, frozen=True):
    at: int
    text: str


class Damage(Dated, frozen=True):
    is_new: bool  # No time has passed since, other than in a plan that went on by itself.


def illness(game: Game, sheet: Sheet, infection: Infection, *, to_players: bool) -> Illness:
    system = game.system
    stages = system.stages(infection.disease)
    is_carrier = infection in sheet.carried
    tells_next_check = not is_carrier and system.tells_next_check(infection, to_players=to_players)
    return Illness(
        disease=infection.disease.id,
        name=infection.disease.name,
        named=infection.named,
        stage=infection.stage,
        stage_name="Carrier" if is_carrier else system.stage_name(infection.stage),
        stages=len(stages),
        fatal_stages=[number for number, stage in enumerate(stages, 1) if system.is_deadly(stage)],
        symptoms=system.symptoms(infection),
        contagious=sheet.stopped is None and (is_carrier or system.contagious(infection)),
        carrier=is_carrier,
        next_check=system.next_check(infection) if tells_next_check else UNSET,
        facts=system.infection_facts(infection),
    )


def modifiers(game: Game, sheet: Sheet) -> list[Modifier]:
    now = game.time_for(sheet.id) if sheet.modifiers else 0
    return [
        Modifier(name=one.name, gives=one.gives, left=None if one.until is None else one.until - now)
        for one in sheet.modifiers
        if one.holds(now)
    ]


def damage(game: Game, sheet: Sheet, infection: Infection) -> Damage | None:
    """What its present stage dealt as it began."""
    if sheet.stopped is None and game.system.deals_damage(infection):
        for outcome in game.journal.course(sheet.id):
            if outcome.kind == "hurt" and outcome.disease == infection.disease.id:
                return Damage(
                    outcome.at,
                    outcome_words.harms(outcome),
                    is_new=outcome.at == game.time_for(sheet.id) or outcome.cause in game.since_the_gm_passed_time(),
                )
    return None


def scores(sheet: Sheet) -> dict[str, float]:
    return dict(sorted(sheet.scores.items()))


def immunities(game: Game, sheet: Sheet, *, to_players: bool) -> list[str]:
    now = game.time_for(sheet.id)
    gained = [one.disease for one in sheet.immunities if one.holds(now) and (one.named or not to_players)]
    return sorted({*sheet.immune, *gained})


def course(game: Game, who: str, *, to_players: bool) -> list[Outcome]:
    """The latest outcomes that are worth a sentence, newest first."""
    outcomes = game.journal.course(who)
    told = (one for one in outcomes if (one.visible if to_players else one.kind not in _UNEVENTFUL))
    return sorted(islice(told, COURSE_SHOWN), key=lambda one: -one.at)


def dated(game: Game, outcomes: list[Outcome], *, to_players: bool) -> list[Dated]:
    words = outcome_words.for_players if to_players else outcome_words.for_gm
    return [Dated(outcome.at, words(game, outcome)) for outcome in outcomes]
