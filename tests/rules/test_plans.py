import math
from random import Random

import pytest

from diseases import events
from diseases.events.errors import Pointless
from diseases.values.durations import DAY, HOUR
from tests.tables import Loaded, Table


def appended(table, first, kind):
    return [e for seq in table.game.action(first) if isinstance(e := table.game.log[seq].event, kind)]


def test_travel_has_a_rest_every_night_and_is_one_action(rules):
    table = Table(rules).add("ann")
    rests = appended(table, table.post("plan", kind="travel", duration="2 weeks"), events.Rest)
    assert [rest.duration.seconds for rest in rests] == [8 * HOUR] * 14
    assert (table.game.state.clock, table.game.state.journey) == (14 * DAY, None)


def test_a_plan_stops_at_the_very_moment_of_a_check():
    table = Table("staged").disease(frequency="25h").add("ann")
    table.infect("ann")
    table.post("plan", kind="travel", duration="7d")
    assert table.game.state.clock == table.check("ann").at == 25 * HOUR
    with pytest.raises(Pointless, match="ann must roll"):
        table.post("continue")


def test_a_week_with_one_sick_character_goes_on_by_itself_while_nobody_worsens():
    table = Table("staged").disease(frequency="25h").add("ann")
    table.infect("ann")
    table.post("plan", kind="travel", duration="7d")
    moments = []
    while table.check("ann"):
        moments.append(table.game.state.clock)
        table.roll("ann", 15)
    assert moments == [day * 25 * HOUR for day in range(1, 7)]
    assert (table.game.state.clock, table.game.state.journey) == (7 * DAY, None)


def test_a_plan_waits_to_be_told_after_someone_worsens_and_a_treatment_then_counts():
    table = Table("staged").disease(frequency="8h", counteract=1).add("ann")
    table.infect("ann")
    table.post("plan", kind="travel", duration="7d")
    table.roll("ann", 10)
    assert (table.game.state.clock, table.stages("ann"), table.check("ann")) == (8 * HOUR, [2], None)
    treatment = table.post("treatment", character="ann", disease="ague")
    table.post("continue")
    assert (table.status(treatment), table.stages("ann"), table.game.state.clock) == ("applied", [1], 16 * HOUR)


def test_a_roll_can_be_rerolled_though_the_plan_has_gone_on_and_a_reroll_can_set_it_going():
    table = Table("staged", rerolls=True).disease().add("ann")
    table.infect("ann")
    table.post("plan", kind="travel", duration="7d")
    for first, second, clock in ((10, 15, 2 * DAY), (15, 16, 3 * DAY)):
        check = table.check("ann").id
        table.roll("ann", first)
        table.post("roll", check=check, reroll=True, dice=[second])
        assert (table.game.state.clock, table.stages("ann")) == (clock, [1])


def test_three_days_in_bed_with_a_players_carer_take_no_continue_and_no_roll_of_the_carers():
    table = Table("wounds", Loaded(3), care_is_contact=False).disease().add("ann").add("doc", scores={"medicine": 2})
    table.post("character_change", character="ann", scores={"st": -6})
    table.infect("ann", 2)
    table.post("plan", kind="bed", duration="3d", characters=["ann"], carer="doc")
    kinds = []
    while check := table.check("ann"):
        kinds.append(check.kind)
        table.roll("ann", 2, 3)
    assert (kinds, table.game.state.clock, table.stages("ann")) == (["progression"] * 6, 3 * DAY, [2])


def roll_by_name(table):
    check = table.game.checks()[0]
    faces = check.dice.throw(Random(f"{check.character}{check.disease}{check.at}"), check.edge)
    table.roll(check.character, *faces)


@pytest.mark.parametrize("kind", ["travel", "bed", "rest", "wait"])
def test_stopping_changes_no_result(rules, kind):
    """The same dice at the same moments, in a plan that stops for them and in one that is played in whole steps."""
    cut = Table(rules, Loaded(3)).disease(**{"staged": {"frequency": "7h"}}.get(rules, {})).add("ann", "bo")
    if rules == "dnd5e":  # Beside one that repeats with the nights.
        cut.disease("blight", every="7h").infect("bo", 1, "blight")
    cut.infect("ann", 2)
    cut.post("time", duration="3h")
    cut.infect("bo", 2)
    whole = cut.copy()
    for who in ("ann", "bo"):
        whole.post("character_change", character=who, group="Away")
    whole.add("someone else")
    for table in (cut, whole):
        table.post("plan", kind=kind, duration="4d", characters=["ann", "bo"] if kind == "bed" else [])
        while table.game.checks() or table.game.state.journey:
            roll_by_name(table) if table.game.checks() else table.post("continue")
    cuts = [
        sum(bool(getattr(entry.event, "cut_short", None)) for entry in one.game.log.entries) for one in (cut, whole)
    ]
    # A day in bed is two rests where the others have a night in it.
    assert cuts[1] == (4 if kind == "bed" and rules in ("pf2e", "dnd5e") else 0)
    assert (cuts[0] > cuts[1]) == (rules != "pestilence" or kind in ("bed", "rest"))
    assert rolls_judged(cut) == rolls_judged(whole)
    assert [cut.stages(who) for who in ("ann", "bo")] == [whole.stages(who) for who in ("ann", "bo")]


def rolls_judged(table):
    results = filter(None, map(table.game.result, range(1, table.game.head + 1)))
    return {(one.check.character, one.check.at): (one.total, one.verdict) for one in results}


def test_the_dice_thrown_to_see_ahead_are_the_ones_that_are_logged():
    """Otherwise a plan would stop for symptoms that never come, or miss those that do."""
    ill = 0
    for seed in range(60):
        table = Table("staged", Random(seed)).disease(onset="1d6 hours").add("ann")
        table.expose("ann", secret=True)
        table.post("plan", kind="wait", duration="12h")
        fell_ill = [one.at for one in table.game.course("ann") if one.kind == "fell_ill"]
        assert table.game.state.clock == (fell_ill or [12 * HOUR])[0]
        ill += bool(fell_ill)
    assert 32 <= ill <= 52  # Fourteen faces in twenty fail.


def test_someone_elses_check_stays_open_and_stops_nothing():
    table = Table("staged").disease().add("ann").add("duke", group="Cult")
    table.infect("duke")
    table.post("plan", kind="travel", duration="5d")
    assert (table.game.state.clock, table.check("duke").at) == (5 * DAY, DAY)


@pytest.mark.parametrize("kind", ["travel", "wait", "outbreak", "rest"])
def test_any_plan_may_have_a_carer_who_treats_no_more_often_than_in_bed(kind):
    table = Table("staged", Loaded(15)).disease(counteract=9).add("ann", "doc", auto_roll=True)
    table.infect("ann")
    characters = ["ann"] if kind == "outbreak" else []
    plan = table.post("plan", kind=kind, duration="3d", carer="doc", characters=characters)
    assert len(appended(table, plan, events.Care)) == 3


def test_rolling_the_rest_finishes_the_plan_without_a_pause(rules):
    table = Table(rules).disease().add("ann")
    table.infect("ann", 2)
    table.post("plan", kind="travel", duration="9d")
    table.post("continue", roll=True)
    assert (table.game.state.clock, table.game.checks()) == (9 * DAY, [])


@pytest.mark.parametrize(("group", "stops_at"), [("", 55 * HOUR), ("Village", 9 * DAY)])
def test_a_plan_stops_the_moment_that_a_players_character_falls_ill_but_not_for_a_villager(group, stops_at):
    table = Table("wounds", Loaded(3)).disease(incubation="55h").add("bo").add("ann", auto_roll=True, group=group)
    table.expose("ann", secret=True)
    table.post("plan", kind="travel", duration="9d")
    assert table.game.state.clock == stops_at


def test_those_who_set_out_at_night_still_get_a_whole_nights_rest():
    table = Table("pestilence").disease().add("ann")
    table.infect("ann")
    table.post("time", duration="17h")
    table.post("plan", kind="travel", duration="1d")
    assert table.check("ann").kind == "progression"


def test_making_camp_does_not_use_up_a_paused_journey():
    table = Table("pestilence").disease().add("ann")
    table.infect("ann")
    table.post("plan", kind="travel", duration="5d")
    table.post("rest", duration="2d")
    assert table.game.state.journey.left == 4 * DAY


def test_a_carer_diagnoses_then_treats_before_each_check_while_others_work():
    table = Table("wounds", Loaded(4)).disease(virulence="lethal").add("doc", "ann", auto_roll=True, group="Village")
    table.infect("ann", 2)
    first = table.post("plan", kind="bed", duration="1d", characters=["ann"], carer="doc")
    steps = appended(table, first, events.Care | events.Rest)
    assert [step.type for step in steps] == ["diagnosis", "treatment", "rest", "treatment", "rest"]
    assert steps[-1].characters == ("ann",)


def test_days_in_bed_bring_one_pestilence_check_a_night_to_patient_and_worker_alike():
    table = Table("pestilence", Loaded(12)).disease(points=4).add("ann", "bo", auto_roll=True, group="Village")
    table.expose("ann", "bo")
    rolls = appended(table, table.post("plan", kind="bed", duration="3d", characters=["ann"]), events.Roll)
    assert [roll.roller for roll in rolls] == ["ann", "bo"] * 3


def test_an_outbreak_logs_ordinary_contacts_in_which_the_contagious_meet_a_few_others_each_day():
    people = [f"v{n}" for n in range(20)]
    table = Table("wounds").disease(virulence="minor").add(*people, auto_roll=True, group="Village")
    table.post("ruling", character="v0", disease="ague", carrier=True)
    contacts = appended(table, table.post("plan", kind="outbreak", duration="3d", characters=people), events.Contact)
    assert sum("v0" in contact.characters for contact in contacts) == 3
    assert {len(contact.characters) for contact in contacts} == {4}
    assert len(table.game.journal.steps) > 1


@pytest.mark.parametrize(
    "by_hand", [{"type": "contact", "characters": ["v0", "v1"]}, {"type": "time", "duration": "1h"}], ids=str
)
@pytest.mark.parametrize("pause", ["at night", "after the meetings"])
def test_nothing_done_by_hand_in_a_paused_outbreak_cancels_or_doubles_a_days_meetings(by_hand, pause):
    people = ["ann", "v0", "v1", "v2"]
    table = Table("pestilence", Loaded(20)).disease().add("ann").add(*people[1:], auto_roll=True, group="Village")
    table.infect("ann" if pause == "at night" else "v0")
    table.post("ruling", character="v1", disease="ague", carrier=True)  # So that there is a meeting to log each day.
    table.post("plan", kind="outbreak", duration="2d", characters=people)
    table.post(**by_hand)
    table.post("continue", roll=True)
    game = table.game
    meetings = [scene for scene in game.scenes() if scene.event.type == "contact" and game.log.is_planned(scene.seq)]
    days_begun = math.ceil((game.state.clock - 4 * HOUR) / DAY)  # They meet at noon.
    assert [scene.start // DAY for scene in meetings] == list(range(days_begun))


def rerolled(first, second, **disease):
    """Ann rolls her first save on the road, and then rerolls it."""
    table = Table("staged", rerolls=True).disease(**disease).add("ann")
    table.infect("ann")
    table.post("plan", kind="travel", duration="7d")
    check = table.check("ann").id
    table.roll("ann", first)
    return table, table.post("roll", check=check, reroll=True, dice=[second])


def test_a_reroll_that_worsens_takes_back_the_time_that_had_gone_on_and_undoing_it_brings_that_back():
    table, reroll = rerolled(15, 10)
    state = table.game.state
    assert (state.clock, state.journey.done, table.stages("ann"), table.check("ann")) == (DAY, DAY, [2], None)
    table.post("undo", event=reroll, whole_action=True)
    assert (table.game.state.clock, table.stages("ann")) == (2 * DAY, [1])


def test_a_reroll_that_leaves_someone_ill_after_all_stops_the_plan_at_their_next_check():
    table, _ = rerolled(20, 15, counteract=1)
    assert table.game.state.clock == table.check("ann").at == 2 * DAY


def test_a_reroll_leaves_time_alone_once_another_player_has_rolled_in_it():
    table = Table("staged", rerolls=True).disease().add("ann", "bo")
    table.infect("ann")
    table.post("time", duration="1h")
    table.infect("bo")
    table.post("plan", kind="travel", duration="7d")
    check = table.check("ann").id
    table.roll("ann", 15)
    bos = table.roll("bo", 15)
    table.post("roll", check=check, reroll=True, dice=[10])
    assert (table.game.state.clock, table.status(bos)) == (2 * DAY, "applied")


@pytest.mark.parametrize("hour", [3, 5, 7])
def test_a_night_in_which_one_plan_ends_is_finished_by_the_next(hour):
    table = Table("pestilence", Loaded(11)).disease().add("ann", group="Village", auto_roll=True)
    table.post("time", duration=f"{16 + hour}h")
    table.post("plan", kind="travel", duration="1d")
    table.infect("ann")
    first = table.post("plan", kind="travel", duration="6h")
    assert appended(table, first, events.Rest)[0].duration.seconds == (8 - hour) * HOUR
    rolls = [table.game.result(seq) for seq in table.game.action(first)]
    assert [roll.check.at for roll in rolls if roll] == [2 * DAY]


def test_days_whose_continue_is_undone_no_longer_use_the_plan_up():
    table = Table("staged").disease().add("ann")
    table.infect("ann")
    table.post("plan", kind="travel", duration="7d")
    leg = table.roll("ann", 15) + 1
    assert table.game.state.journey.done == 2 * DAY
    table.post("undo", event=leg)
    assert (table.game.state.clock, table.game.state.journey.done) == (2 * DAY, DAY)
