"""Rules that hold in every system. The files in tests/cases play each system's own."""

import pytest

from campaign.projections import phrases
from diseases.events.errors import Invalid
from diseases.values.durations import DAY, HOUR
from tests.tables import Loaded, Table


@pytest.fixture
def table(rules):
    return Table(rules, Loaded(2)).disease().add("ann", "bo", "cy")


def test_a_waiting_character_queues_events_while_the_others_and_the_clock_go_on(table):
    table.expose("ann")
    cure, hour = table.post("cure", character="ann", disease="ague"), table.post("time", duration="1h")
    table.infect("bo")
    assert (table.status(cure), table.status(hour), table.stages("bo"), table.game.state.clock) == (
        "waiting",
        "waiting",
        [1],
        HOUR,
    )
    table.roll("ann", 2)
    assert (table.status(cure), table.stages("ann")) == ("applied", [])


def test_a_contact_holds_all_its_members_while_one_of_them_waits(table):
    table.infect("bo")
    table.expose("ann")
    table.post("contact", characters=["ann", "bo", "cy"], secret=False)
    assert table.sheet("cy").waiting
    assert table.check("cy") is None
    table.roll("ann", 5)
    assert table.check("cy").disease == "ague"


def test_a_new_name_never_queues_but_new_scores_do(table):
    score = table.system.resisting_score(table.game.state.library["ague"])
    table.expose("ann")
    table.post("character_change", character="ann", name="Anna", scores={score: 9})
    assert (table.sheet("ann").name, table.sheet("ann").scores) == ("Anna", {})
    table.roll("ann", 6)
    assert table.sheet("ann").scores == {score: 9}


def test_a_reveal_shows_at_once_on_a_waiting_character(table):
    table.post("ruling", character="ann", disease="ague", stage=1, secret=True)
    table.post("rest", duration="1d")
    reveal = table.post("reveal", character="ann", disease="ague")
    assert table.sheet("ann").waiting
    assert (table.status(reveal), table.sheet("ann").infections[0].named) == ("applied", True)


def test_the_dead_pass_nothing_on_and_catch_nothing(table):
    table.infect("ann")
    table.post("character_change", character="ann", alive=False)
    table.post("contact", characters=["ann", "bo"], secret=False)
    table.expose("ann")
    table.post("rest", duration="3d")
    assert (table.game.checks(), table.stages("ann"), table.stages("bo")) == ([], [1], [])


def test_someone_brought_back_is_one_stage_short_of_death_and_owes_no_checks_for_the_time_between(table):
    fatal = len(table.system.stages(table.game.state.library["ague"]))
    table.infect("ann", fatal)
    assert not table.sheet("ann").alive
    table.post("rest", duration="9d")
    table.post("character_change", character="ann", alive=True)
    assert (table.sheet("ann").alive, table.stages("ann"), table.check("ann")) == (True, [fatal - 1], None)
    table.post("rest", duration="1d")
    assert table.check("ann").kind == "progression"


def test_time_does_not_touch_the_retired(table):
    table.infect("ann")
    table.post("character_change", character="ann", retired=True)
    table.post("rest", duration="3d")
    assert (table.check("ann"), table.stages("ann")) == (None, [1])


def test_exposing_the_naturally_immune_does_nothing(table):
    exposure = table.add("elf", immune=["ague"]).expose("elf")
    assert (table.status(exposure), table.check("elf"), table.stages("elf")) == ("applied", None, [])


def test_a_timed_immunity_is_over_at_the_moment_it_ends(table):
    table.disease(immunity="1 day").infect("ann")
    table.post("cure", character="ann", disease="ague")
    table.post("time", duration="23h 59m 59s")
    assert table.sheet("ann").immune == ["ague"]
    table.post("time", duration="1s")
    assert table.sheet("ann").immune == []


def test_the_server_rolls_for_auto_roll_characters_only(table):
    table.add("villager", auto_roll=True).expose("ann", "villager")
    assert [check.character for check in table.game.checks()] == ["ann"]
    assert table.stages("villager")


def test_a_secret_contact_holds_up_nobody_and_passes_on_what_a_late_roll_turns_out_to_give(table):
    table.dice = Loaded(1)
    table.expose("ann")
    contact = table.post("contact", characters=["ann", "bo"], secret=True)
    table.post("time", duration="1h")
    assert (table.status(contact), table.sheet("bo").waiting, table.stages("bo")) == ("waiting", False, [])
    table.roll("ann", 1 if table.system.name == "wounds" else 9)
    assert (table.status(contact), len(table.stages("bo"))) == ("applied", 1)
    assert table.copy().game.state == table.game.state


def test_what_is_caught_from_an_unnamed_illness_is_secret_too(table):
    table.post("ruling", character="ann", disease="ague", stage=1, secret=True)
    table.post("contact", characters=["ann", "bo"], secret=False)
    assert [one.named for one in table.sheet("bo").infections] == [False]


@pytest.mark.parametrize(("rules", "field"), [("staged", "onset"), ("wounds", "incubation")])
def test_the_server_rolls_a_period_given_as_dice_when_it_starts(rules, field):
    table = Table(rules, Loaded(3)).disease(**{field: "1d4 days"}).add("ann")
    table.expose("ann", secret=True)
    assert table.game.result(table.game.head).check.kind.name == "period"
    assert table.sheet("ann").infections[0].next_check == 3 * DAY


@pytest.mark.parametrize(
    ("roll", "words"),
    [
        ({"dice": [14]}, "14 + 2 Resilience − 10 injury = 6 against 15: failed"),
        (
            {"dice": [14], "bonus": 9, "note": "amulet"},
            "14 + 2 Resilience − 10 injury + 9 amulet = 15 against 15: avoids it",
        ),
        ({"dice": [3, 20], "edge": "advantage"}, "20 (3 and 20 with advantage) + 2 Resilience − 10 injury = 12"),
        ({"dice": [3, 20], "edge": "disadvantage"}, "3 (3 and 20 with disadvantage) + 2 Resilience − 10 injury = −5"),
    ],
)
def test_a_result_shows_each_term_of_its_sum(roll, words):
    table = Table("pestilence").disease().add("ann", scores={"resilience": 2}, maladies=["injury"])
    table.expose("ann")
    seq = table.post("roll", check=table.check("ann").id, **roll)
    assert phrases.explained(table.game.result(seq)).startswith(words)


def test_only_a_d20_has_advantage_and_only_the_wounds_dice_have_a_total():
    table = Table("wounds").disease().add("ann")
    table.expose("ann")
    with pytest.raises(Invalid, match="only a d20"):
        table.roll("ann", 1, 2, edge="advantage")
    with pytest.raises(Invalid, match="not a total"):
        table.roll("ann", total=1)


def test_a_typed_total_replaces_the_dice_and_their_constant_but_not_the_modifiers():
    table = Table("wounds").disease().add("ann", scores={"st": "1½"})
    table.infect("ann", 2)
    table.post("time", duration="12h")
    roll = table.roll("ann", total="4 1/2")
    assert table.game.result(roll).total == 4.5 + 1.5 - 1
    assert table.stages("ann") == [1]


def test_a_ruling_sets_the_pestilence_pool_and_symptoms_wait_for_a_rest():
    table = Table("pestilence").disease().add("ann")
    table.infect("ann")
    table.post("ruling", character="ann", pestilence=4)
    assert (table.sheet("ann").facts.pestilence, table.stages("ann")) == (4, [1])


def test_one_house_rule_can_change_without_resetting_the_others():
    table = Table("staged", difficulties={"easy": 8}).disease(dc="easy").add("ann")
    table.post("settings", changes={"difficulties": {"hard": 25}})
    table.expose("ann")
    assert table.check("ann").dc == 8


def test_an_action_that_would_roll_without_end_is_refused_whole():
    table = Table("staged", Loaded(15)).disease(frequency="1s").add("ann", auto_roll=True)
    head = table.infect("ann")
    with pytest.raises(Invalid, match="rolls in a row"):
        table.post("time", duration="1 year")
    assert len(table.game.log) == head
