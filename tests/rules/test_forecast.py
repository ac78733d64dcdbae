from collections import Counter
from fractions import Fraction as F
from itertools import combinations
from random import Random

import pytest
from msgspec.structs import asdict

from campaign.projections import odds
from diseases.engine.actions import Action
from diseases.events import RULES_REVISION, records
from diseases.forecast.odds import TooMuchWork
from diseases.forecast.specimens import specimen_odds
from diseases.systems import SYSTEMS
from diseases.values import durations
from diseases.values.percents import percents
from tests import improvising
from tests.tables import Table


def forecast(table, duration, activity="resting", carer=None):
    return odds.of_activity(table.game, "ann", durations.parse(duration), activity, carer)


def odds_after(table, duration, activity="resting"):
    return asdict(forecast(table, duration, activity).odds())


def exactly(recovered, dead):
    chances = {"recovered": float(recovered), "ill": float(1 - recovered - dead), "dead": float(dead)}
    return pytest.approx(chances, abs=1e-12)


def test_pestilence_odds_equal_those_worked_out_by_hand():
    table = Table("pestilence").disease(stages=[{"from": 1}, {"from": 3, "fatal": True}]).add("ann")
    table.infect("ann")
    # Against DC 12, 11 faces fail, 5 take off one point and 4 take off two. The pool starts at 1.
    fail, two = F(11, 20), F(4, 20)
    assert odds_after(table, "2d") == exactly(recovered=(1 - fail) + fail * two, dead=fail * fail)


def test_staged_odds_equal_those_worked_out_by_hand():
    table = Table("staged").disease(stages=[{}, {}, {"fatal": True}]).add("ann")
    table.infect("ann")
    # Against DC 15: 1–5 critical failure, 6–14 failure, 15–19 success, a natural 20 critical success.
    two_worse, worse, same, better = F(5, 20), F(9, 20), F(5, 20), F(1, 20)
    dead = two_worse + same * two_worse + worse * (worse + two_worse)
    assert odds_after(table, "2d") == exactly(recovered=better + same * better, dead=dead)


def test_wounds_odds_equal_those_worked_out_by_hand():
    table = Table("wounds").disease().add("ann")
    table.infect("ann", 2)
    # Resting at Light is 2d6 − 1, better on 6 or more. At Scratch it is 2d6, better on 5 or more.
    assert odds_after(table, "1d") == exactly(recovered=F(26, 36) * F(30, 36), dead=0)
    table.infect("ann", 5)
    # Exerting at Critical is 2d6 − 12, which is always 0 or lower.
    assert odds_after(table, "12h", "strenuous") == exactly(recovered=0, dead=1)


def test_the_odds_of_each_day_are_those_of_a_forecast_that_ends_there(rules):
    table = Table(rules).disease().add("ann")
    table.infect("ann", 2)
    assert asdict(forecast(table, "5d").every(durations.DAY)[3]) == pytest.approx(odds_after(table, "3d"))


def test_the_wounds_dice_fit_the_figures_that_the_manual_gives():
    table = Table("wounds").disease().disease("pest", virulence="lethal").add("ann")
    mild = table.infect("ann", 2)
    assert round(forecast(table, "200d", "normal").odds().dead, 2) == 0.31
    table.undo(mild)
    table.infect("ann", 2, "pest")
    assert round(forecast(table, "200d").odds().dead, 2) == 0.86


@pytest.mark.parametrize("choice", [0, -1], ids=["carrying on", "in bed with any carer"])
def test_the_odds_for_two_diseases_agree_with_seeded_play_of_the_same_plan(rules, choice):
    table = improvising.opening(rules, Random(3))
    for who, stage, disease in [("ann", 1, "ague"), ("ann", 1, "blight")]:
        table.infect(who, stage, disease)
    table.post("settings", changes={"care_is_contact": False})  # The odds assume that the carer stays as they are.
    carer = "bo" if table.system.has_carers else None
    chosen = odds.prospects(table.game, "ann", durations.parse("3d"), carer)[choice]
    assert max(asdict(chosen.steps[-1]).values()) < 0.99
    assert_play_agrees(table, "ann", chosen, trials=400)


def assert_play_agrees(table, who, prospect, trials):
    start = table.game
    ends = Counter()

    def play_out(action):
        action.play(prospect.plan)
        if action.game.state.journey:
            action.play(table.event("continue", roll=True))
        elif action.game.checks():
            action.roll_all()

    for _ in range(trials):
        table.act(play_out)
        sheet = table.sheet(who)
        ends["dead" if not sheet.alive else "ill" if sheet.infections else "recovered"] += 1
        table.game = start
        start.log.truncate(start.head)
    expected = asdict(prospect.steps[-1])
    assert sum(expected.values()) == pytest.approx(1)
    for name, chance in expected.items():
        spread = (chance * (1 - chance) / trials) ** 0.5
        assert ends[name] / trials == pytest.approx(chance, abs=4 * spread + 1.2 / trials if 0 < chance < 1 else 1e-9)


def test_a_carer_who_has_just_failed_is_not_counted_on_to_try_again_at_once():
    table = Table("staged").disease(counteract=1).add("ann", "bo")
    table.infect("ann")
    hour = durations.parse("1h")
    assert odds.prospects(table.game, "ann", hour, "bo")[-1].steps[-1].recovered == pytest.approx(0.3)
    table.post("treatment", character="ann", carer="bo", disease="ague")
    table.roll("ann", 2)
    tended = odds.prospects(table.game, "ann", hour, "bo")[-1]
    assert tended.steps[-1].recovered == 0
    assert_play_agrees(table, "ann", tended, trials=20)


def test_the_odds_agree_with_play_from_random_states_in_mid_game(rules):
    compared = Counter()
    for seed in range(50):
        chance = Random(seed)
        table = improvising.play(rules, chance, 25)
        carer = chance.choice(improvising.PEOPLE) if table.system.has_carers else None
        ill = [who for who, sheet in table.game.state.sheets.items() if sheet.infections and sheet.stopped is None]
        who = chance.choice(ill or ["ann"])
        if who not in table.game.state.sheets:
            continue
        for care in table.system.useful_care(table.game.sheet(who), carer)[: chance.randint(0, 2)]:
            improvising.attempt(table, records.dump(care))
        table.post("settings", changes={"care_is_contact": False})
        improvising.attempt(table, {"type": "halt"})
        table.post("group", name="The party")  # The odds assume no new exposure.
        table.post("source", name="Well", disease=table.system.starters[-1].id, open=False)
        if table.game.checks():
            table.act(Action.roll_all)
        if carer in table.game.state.sheets and carer != who:
            for disease in improvising.DISEASES:  # The odds assume that the carer stays as they are.
                improvising.attempt(table, {"type": "cure", "character": carer, "disease": disease})
        span = durations.parse(chance.choice(["5h", "1d", "40h"]))
        prospects = odds.prospects(table.game, who, span, carer)
        prospect = prospects[-1] if seed % 3 else chance.choice(prospects[:3])
        if prospect.steps and who in ill:
            assert_play_agrees(table, who, prospect, trials=60)
            compared["uncertain"] += max(asdict(prospect.steps[-1]).values()) < 0.95
            compared["after care"] += bool(prospect.plan.carer and table.game.care_tried)
    assert compared["uncertain"] >= 5, compared
    assert compared["after care"] >= (3 if table.system.has_carers else 0), compared


@pytest.mark.parametrize(
    ("chances", "expected"),
    [
        ([1 / 3, 1 / 3, 1 / 3], ["34%", "33%", "33%"]),
        ([0.125, 0.625, 0.25], ["13%", "62%", "25%"]),
        ([0.999, 0.001, 0], [">99%", "<1%", "0%"]),
        ([0.29, 0.71, 0], ["29%", "71%", "0%"]),
        ([1, 0, 1e-15], ["100%", "0%", "0%"]),
    ],
)
def test_shown_chances_total_100_and_no_risk_is_rounded_away(chances, expected):
    assert percents(chances) == expected


def test_a_disease_that_never_ends_has_odds_all_the_same():
    table = Table("staged").disease(dc=100, stages=[{}]).add("ann")
    table.infect("ann")
    assert odds_after(table, "1 year") == exactly(recovered=0, dead=0)


def test_past_its_work_limit_a_forecast_suggests_a_shorter_span():
    table = Table("staged").disease(frequency="1 min", stages=[{}, {}]).add("ann")
    table.infect("ann")
    with pytest.raises(TooMuchWork, match="shorter span"):
        forecast(table, "1 year")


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
    starter = next(one for one in system.starters if one.id == disease)
    _, typical, _ = specimen_odds(system, RULES_REVISION, system.settings, starter)
    assert lowest <= typical.dies <= highest


def test_a_specimen_catches_a_disease_even_if_it_passes_before_its_first_stage():
    table = Table("pestilence")
    stages = [{"from": 3, "effects": "Itches."}]
    table.post("disease", name="Itch", exposure_dc=13, points=1, dc=10, stages=stages)
    system = SYSTEMS["pestilence"]
    _, typical, _ = specimen_odds(system, RULES_REVISION, system.settings, table.game.state.library["itch"])
    assert typical.catches == pytest.approx(0.5)


def test_a_week_with_a_carer_is_counted_for_any_two_starter_diseases_in_wounds():
    for first, second in combinations([one.id for one in Table("wounds").system.starters], 2):
        table = Table("wounds").add("ann", "bo")
        table.infect("ann", 2, first)
        table.post("time", duration="5h")  # So that their checks fall at different hours.
        table.infect("ann", 3, second)
        week = odds.of_activity(table.game, "ann", durations.of(7 * 86400), "resting", "bo").odds()
        assert week.recovered + week.ill + week.dead == pytest.approx(1)
