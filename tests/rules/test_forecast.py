from collections import Counter
from fractions import Fraction as F
from random import Random

import pytest

from campaign.audience import odds
from diseases import durations, forecast, library
from diseases.systems import SYSTEMS
from tests import improvising
from tests.tables import Table


def outlook(table, duration, activity="resting", carer=None):
    return odds.of_activity(table.game, "ann", durations.parse(duration), activity, carer)


def exactly(recovered, dead):
    return pytest.approx((float(recovered), float(1 - recovered - dead), float(dead)), abs=1e-12)


def test_pestilence_odds_equal_those_worked_out_by_hand():
    table = Table("pestilence").disease(stages=[{"from": 1}, {"from": 3, "fatal": True}]).add("ann")
    table.infect("ann")
    # Against DC 12, 11 faces fail, 5 take off one point and 4 take off two. The pool starts at 1.
    fail, two = F(11, 20), F(4, 20)
    assert outlook(table, "2d").odds() == exactly(recovered=(1 - fail) + fail * two, dead=fail * fail)


def test_staged_odds_equal_those_worked_out_by_hand():
    table = Table("staged").disease(stages=[{}, {}, {"fatal": True}]).add("ann")
    table.infect("ann")
    # Against DC 15: 1–5 critical failure, 6–14 failure, 15–19 success, a natural 20 critical success.
    two_worse, worse, same, better = F(5, 20), F(9, 20), F(5, 20), F(1, 20)
    dead = two_worse + same * two_worse + worse * (worse + two_worse)
    assert outlook(table, "2d").odds() == exactly(recovered=better + same * better, dead=dead)


def test_wounds_odds_equal_those_worked_out_by_hand():
    table = Table("wounds").disease().add("ann")
    table.infect("ann", 2)
    # Resting at Light is 2d6 − 1, better on 6 or more. At Scratch it is 2d6, better on 5 or more.
    assert outlook(table, "1d").odds() == exactly(recovered=F(26, 36) * F(30, 36), dead=0)
    table.infect("ann", 5)
    # Exerting at Critical is 2d6 − 12, which is always 0 or lower.
    assert outlook(table, "12h", "strenuous").odds() == exactly(recovered=0, dead=1)


def test_the_odds_of_each_day_are_those_of_a_forecast_that_ends_there(rules):
    table = Table(rules).disease().add("ann")
    table.infect("ann", 2)
    assert outlook(table, "5d").days()[3] == pytest.approx(outlook(table, "3d").odds())


def test_the_wounds_dice_fit_the_figures_that_the_manual_gives():
    table = Table("wounds").disease().disease("pest", virulence="lethal").add("ann")
    mild = table.infect("ann", 2)
    assert round(outlook(table, "200d", "normal").odds().dead, 2) == 0.31
    table.undo(mild)
    table.infect("ann", 2, "pest")
    assert round(outlook(table, "200d").odds().dead, 2) == 0.86


@pytest.mark.parametrize("choice", [0, -1], ids=["carrying on", "in bed with any carer"])
def test_the_odds_for_two_diseases_agree_with_seeded_play_of_the_same_plan(rules, choice):
    table = improvising.opening(rules, Random(3))
    for who, stage, disease in [("ann", 1, "ague"), ("ann", 1, "blight")]:
        table.infect(who, stage, disease)
    if rules == "staged":
        table.infect("bo")  # A carer who may die in the course of it.
    carer = "bo" if table.system.has_carers else None
    _, plan, days = odds.choices(table.game, "ann", durations.parse("3d"), carer)[choice]
    start, ends, trials = table.game, Counter(), 400

    def play_out(action):
        action.play(plan)
        if action.game.state.journey:
            action.play(table.event("continue", roll=True))
        elif action.game.checks():
            action.roll_all()

    for _ in range(trials):
        table.game = start
        start.log.truncate(start.head)
        table.act(play_out)
        ann = table.sheet("ann")
        ends["dead" if not ann["alive"] else "ill" if ann["infections"] else "recovered"] += 1
    assert sum(days[-1]) == pytest.approx(1)
    assert max(days[-1]) < 0.99
    for name, chance in days[-1]._asdict().items():
        assert ends[name] / trials == pytest.approx(chance, abs=4 * (chance * (1 - chance) / trials) ** 0.5 + 0.003)


def test_a_disease_that_never_ends_has_odds_all_the_same():
    table = Table("staged").disease(dc=100, stages=[{}]).add("ann")
    table.infect("ann")
    assert outlook(table, "1 year").odds() == exactly(recovered=0, dead=0)


def test_past_its_work_limit_a_forecast_suggests_a_shorter_span():
    table = Table("staged").disease(frequency="1 min", stages=[{}, {}]).add("ann")
    table.infect("ann")
    with pytest.raises(forecast.TooMuchWork, match="shorter span"):
        outlook(table, "1 year")


@pytest.mark.parametrize(
    ("rules", "disease", "lowest", "highest"),
    [
        ("pestilence", "bilge-gut", 0, 0),
        ("pestilence", "lantern-eye", 0, 0),
        ("pestilence", "barrow-lung", 0.6, 1),
        ("staged", "bacteria-fever", 0.07, 0.13),
        ("staged", "malady", 0, 0),
        ("staged", "pox", 0.01, 0.05),
        ("staged", "shakes", 0, 0),
        ("staged", "zombie-rot", 0.8, 1),
        ("wounds", "cold", 0, 0.005),
        ("wounds", "influenza", 0.25, 0.35),
        ("wounds", "bubonic-plague", 0.95, 1),
    ],
)
def test_a_starter_disease_is_as_deadly_to_a_typical_character_as_its_description_says(rules, disease, lowest, highest):
    system = SYSTEMS[rules]
    starter = next(one for one in library.starters(system) if one.id == disease)
    assert lowest <= forecast.profiles(system, system.settings, starter)[1].dies <= highest
