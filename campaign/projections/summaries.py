"""The net result of many outcomes: each person's last word on each disease, worst first, with counts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from campaign.projections import outcome_words
from campaign.projections.names import Names
from diseases.engine.game import Game
from diseases.engine.outcomes import Kind, Outcome
from diseases.rules.turn import Harm

# Worst first. Each says it of several people.
_PLURALS: dict[Kind, str] = {
    "died": "die of {}",
    "worsened": "grow worse with {}",
    "fell_ill": "fall ill with {}",
    "exposed": "are exposed to {}",
    "hurt": "take damage from {}",
    "caught": "catch {}, with no symptoms yet",
    "carries": "are carriers of {}",
    "eased": "grow better with {}",
    "recovered": "recover from {}",
    "revived": "live again",
    "named": "are known to have {}",
    "lost_immunity": "are no longer immune to {}",
    "wore_off": "are no longer under {}",
    "threw_off": "throw off {} before it shows",
    "resisted": "resist {}",
    "dosed_again": "take another dose of {}",
    "shrugged_off": "shrug off another dose of {}",
    "had_already": "have {} already",
    "immune": "are immune to {}",
    "out_of_play": "are dead or retired, and do not catch {}",
}
_SEVERITY = {kind: place for place, kind in enumerate(_PLURALS)}
_NO_NEWS = ("dosed_again", "shrugged_off", "had_already", "immune")  # Said only if nothing else happened.
# Those that begin, move or end an infection that has taken hold.
_COURSE = ("caught", "fell_ill", "worsened", "eased", "recovered")


class Mention(Struct, frozen=True):
    """Some words that lead to another event."""

    seq: int
    text: str


class _Heading(Struct, frozen=True):
    kind: Kind
    disease: str  # Its name, or a modifier's.


def summary(game: Game, outcomes: Iterable[Outcome]) -> list[Mention]:
    groups: dict[_Heading, list[Outcome]] = defaultdict(list)
    for outcome in net_results(outcomes):
        kind = "caught" if outcome_words.is_silent(game, outcome) else outcome.kind
        groups[_Heading(kind, outcome.modifier or outcome_words.disease_name(game, outcome))].append(outcome)
    news = [heading for heading in groups if heading.kind not in _NO_NEWS]
    in_order = sorted(
        news or groups, key=lambda heading: (_SEVERITY[heading.kind], -len(groups[heading]), heading.disease)
    )
    return [_mention(game, heading, groups[heading]) for heading in in_order]


def net_results(outcomes: Iterable[Outcome]) -> list[Outcome]:
    """At most one for each person and disease. For someone who ends up dead, only their death.

    Damage is added up beside it.
    """
    by_person: dict[str, list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        by_person[outcome.character].append(outcome)
    found = []
    for own in by_person.values():
        own.sort(key=lambda outcome: outcome.step)
        fates = [outcome for outcome in own if outcome.kind in ("died", "revived")]
        if fates and fates[-1].kind == fates[0].kind:
            found.append(fates[-1])
            if fates[-1].kind == "died":
                continue
        by_disease: dict[str, list[Outcome]] = defaultdict(list)
        for outcome in own:
            if outcome.kind not in ("died", "revived", "hurt"):
                by_disease[outcome.disease or outcome.modifier].append(outcome)
        found += filter(None, map(_net_result, by_disease.values()))
        found += _net_damage([outcome for outcome in own if outcome.kind == "hurt"])
    return found


def _net_damage(hurts: Sequence[Outcome]) -> Iterator[Outcome]:
    """Of one person, from each disease."""
    for disease, last in {outcome.disease: outcome for outcome in hurts}.items():
        by_type: Counter[str] = Counter()
        for harm in (harm for outcome in hurts if outcome.disease == disease for harm in outcome.harms):
            by_type[harm.type] += harm.amount
        yield replace(last, harms=tuple(Harm(amount, type_) for type_, amount in by_type.items()))


def _net_result(outcomes: Sequence[Outcome]) -> Outcome | None:
    """Of one person with one disease."""
    course = [outcome for outcome in outcomes if outcome.kind in _COURSE]
    if not course:
        return _net_of_doses(outcomes)
    first = course[0]
    last = course[-1]
    if last.after is None:
        return last
    is_same_bout = first.before is not None and first.before.origin == last.after.origin
    was = first.before.stage if first.before and is_same_bout else 0
    now = last.after.stage
    if not was:
        return replace(last, kind="fell_ill" if now else "caught")
    if now == was:
        return None
    return replace(last, kind="worsened" if now > was else "eased")


def _net_of_doses(outcomes: Sequence[Outcome]) -> Outcome:
    ended = {outcome.before.origin for outcome in outcomes if outcome.before and not outcome.after}
    for outcome in outcomes:
        if outcome.kind == "exposed" and outcome.after and outcome.after.origin not in ended:
            return outcome
    return next(outcome for outcome in reversed(outcomes) if outcome.kind != "exposed")


def _mention(game: Game, heading: _Heading, outcomes: list[Outcome]) -> Mention:
    """The party is named before the crowd. Ties go by id, since replay visits people in no fixed order."""
    profiles = game.state.profiles
    outcomes.sort(key=lambda one: (profiles[one.character].is_extra, one.at, one.cause, one.character))
    first = outcomes[0]
    if len(outcomes) == 1:
        return Mention(first.cause, outcome_words.for_gm(game, first))
    what = _PLURALS[heading.kind].format(heading.disease).removesuffix(" of ")
    who = Names(game).characters([outcome.character for outcome in outcomes])
    return Mention(first.cause, f"{len(outcomes):,} {what}: {who}")
