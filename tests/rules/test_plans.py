import math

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


def test_a_plan_pauses_when_someone_must_roll_and_continues_after():
    table = Table("pestilence").disease().add("ann")
    table.infect("ann")
    table.post("plan", kind="travel", duration="5d")
    assert (table.game.state.clock, table.game.state.journey.left) == (DAY, 4 * DAY)
    with pytest.raises(Pointless, match="must roll"):
        table.post("continue")
    table.roll("ann", 19)
    table.post("continue")
    assert table.game.state.clock == 5 * DAY


def test_rolling_the_rest_finishes_the_plan_without_a_pause(rules):
    table = Table(rules).disease().add("ann")
    table.infect("ann", 2)
    table.post("plan", kind="travel", duration="9d")
    table.post("continue", roll=True)
    assert (table.game.state.clock, table.game.checks()) == (9 * DAY, [])


@pytest.mark.parametrize(("auto_roll", "stops_at"), [(False, 2 * DAY + 16 * HOUR), (True, 9 * DAY)])
def test_a_plan_pauses_at_a_fixed_step_when_a_players_character_falls_ill_but_not_a_villager(auto_roll, stops_at):
    table = Table("wounds", Loaded(3)).disease(incubation="55h").add("ann", auto_roll=auto_roll)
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
    table = Table("wounds", Loaded(4)).disease(virulence="lethal").add("doc", "ann", auto_roll=True)
    table.infect("ann", 2)
    first = table.post("plan", kind="bed", duration="1d", characters=["ann"], carer="doc")
    steps = appended(table, first, events.Care | events.Rest)
    assert [step.type for step in steps] == ["diagnosis", "treatment", "rest", "treatment", "rest"]
    assert steps[-1].characters == ("ann",)


def test_days_in_bed_bring_one_pestilence_check_a_night_to_patient_and_worker_alike():
    table = Table("pestilence", Loaded(12)).disease(points=4).add("ann", "bo", auto_roll=True)
    table.expose("ann", "bo")
    rolls = appended(table, table.post("plan", kind="bed", duration="3d", characters=["ann"]), events.Roll)
    assert [roll.roller for roll in rolls] == ["ann", "bo"] * 3


def test_an_outbreak_logs_ordinary_contacts_in_which_everyone_meets_a_few_others_each_day():
    people = [f"v{n}" for n in range(20)]
    table = Table("wounds").disease(virulence="minor").add(*people, auto_roll=True)
    table.infect("v0", 2)
    contacts = appended(table, table.post("plan", kind="outbreak", duration="3d", characters=people), events.Contact)
    assert sorted(who for contact in contacts for who in contact.characters) == sorted(people * 3)
    assert {len(contact.characters) for contact in contacts} == {4}
    assert len(table.game.journal.courses) > 1


@pytest.mark.parametrize(
    "by_hand", [{"type": "contact", "characters": ["v0", "v1"]}, {"type": "time", "duration": "1h"}], ids=str
)
@pytest.mark.parametrize("pause", ["at night", "after the meetings"])
def test_nothing_done_by_hand_in_a_paused_outbreak_cancels_or_doubles_a_days_meetings(by_hand, pause):
    people = ["ann", "v0", "v1", "v2"]
    table = Table("pestilence", Loaded(20)).disease().add("ann").add(*people[1:], auto_roll=True)
    table.infect("ann" if pause == "at night" else "v0")
    table.post("plan", kind="outbreak", duration="2d", characters=people)
    table.roll("ann", 20)
    table.post(**by_hand)
    table.post("continue", roll=True)
    game = table.game
    meetings = [scene for scene in game.scenes() if scene.event.type == "contact" and game.log.is_planned(scene.seq)]
    days_begun = math.ceil(game.state.clock / DAY)
    assert [scene.start // DAY for scene in meetings] == list(range(days_begun))
