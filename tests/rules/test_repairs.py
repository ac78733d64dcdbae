import pytest

from campaign.projections import standing, summaries
from diseases.engine import game
from diseases.engine.actions import Action
from diseases.events.errors import Invalid, Pointless
from tests.tables import Loaded, Table


@pytest.fixture
def table():
    return Table("pestilence", Loaded(2)).disease().add("ann").add("villager", auto_roll=True, group="Village")


def test_a_villagers_roll_that_the_gm_undoes_is_left_for_the_gm(table):
    table.undo(table.expose("villager") + 1)
    table.post("time", duration="1h")
    assert table.check("villager").kind == "exposure"


def test_an_undone_hidden_roll_is_rolled_again_in_the_same_action(table):
    undo = table.undo(table.expose("ann", secret=True) + 1)
    assert (list(table.game.action(undo)), table.check("ann")) == ([undo, undo + 1], None)


def test_an_action_is_undone_and_restored_as_one(table):
    table.infect("villager")
    plan = table.post("plan", kind="travel", duration="9d")
    assert not table.sheet("villager").alive
    undo = table.undo(plan, whole_action=True)
    assert (table.game.state.clock, table.sheet("villager").alive) == (0, True)
    table.undo(undo)
    assert not table.sheet("villager").alive


def test_old_dice_do_not_return_when_time_is_taken_back_and_passes_anew():
    table = Table("staged").disease().add("ann")
    table.infect("ann")
    day = table.post("time", duration="1d")
    roll = table.roll("ann", 2)
    table.undo(day)
    table.post("time", duration="1d")
    assert (table.status(roll), table.check("ann").kind) == ("unused", "progression")


def test_a_forgotten_event_takes_effect_at_its_place_in_the_story(table):
    rest = table.post("rest", duration="8h")
    table.expose("ann", before=rest)
    table.roll("ann", 2)
    assert (table.check("ann").kind, table.check("ann").at) == ("progression", table.game.state.clock)


def test_forgotten_events_keep_the_order_in_which_they_were_put_in(table):
    rest = table.post("rest", duration="8h")
    second = table.post("note", text="second", before=rest)
    third = table.post("note", text="third", before=rest)
    first = table.post("note", text="first", before=second)
    assert sorted([rest, second, third, first], key=lambda seq: table.game.scene(seq).order) == [
        first,
        second,
        third,
        rest,
    ]


def test_a_forgotten_event_cannot_name_someone_who_had_not_joined_yet(table):
    rest = table.post("rest", duration="8h")
    with pytest.raises(Invalid, match="had not joined"):
        table.add("late").expose("late", before=rest)


def test_a_reroll_needs_its_house_rule_and_replaces_the_latest_roll_once(table):
    table.expose("ann")
    again = {"check": table.check("ann").id, "reroll": True, "dice": [20]}
    first = table.roll("ann", 2)
    with pytest.raises(Pointless, match="switched off"):
        table.post("roll", **again)
    table.post("settings", changes={"rerolls": True})
    table.post("roll", **again)
    assert (table.status(first), table.stages("ann")) == ("unused", [])
    with pytest.raises(Pointless, match="once"):
        table.post("roll", **again)


def test_rolling_again_voids_the_roll_and_throws_new_faces_in_one_action(table):
    table.expose("ann")
    roll = table.roll("ann", 20)
    table.act(Action.roll_again, roll, "cocked die")
    assert (table.status(roll), table.stages("ann"), table.check("ann")) == ("undone", [1], None)


@pytest.mark.parametrize("changes", [{"type": "time"}, {"check": "x"}, {"dice": [21]}, {"dice": None}, {"dcie": [3]}])
def test_a_correction_cannot_make_a_roll_into_nonsense(table, changes):
    table.expose("ann")
    with pytest.raises(Invalid):
        table.post("correction", event=table.roll("ann", 2), changes=changes)


def test_a_correction_can_itself_be_corrected(table):
    fix = table.post("correction", event=table.post("time", duration="1h"), changes={"duration": "2h"})
    table.post("correction", event=fix, changes={"changes": {"duration": "3h"}})
    assert table.game.state.clock == 3 * 3600


def test_undoing_one_of_two_corrections_never_leaves_an_impossible_roll(table):
    table.expose("ann")
    roll = table.roll("ann", 2)
    first = table.post("correction", event=roll, changes={"edge": "advantage", "dice": [3, 4]})
    table.post("correction", event=roll, changes={"dice": [9, 10]})
    table.undo(first)
    assert table.game.result(roll).total == 2


def test_a_correction_cannot_bring_in_someone_who_had_not_joined_yet(table):
    exposure = table.expose("ann")
    with pytest.raises(Invalid, match="had not joined"):
        table.add("late").post("correction", event=exposure, changes={"characters": ["late"]})


def test_undoing_a_character_leaves_what_named_them_unused(table):
    joined = table.post("character", name="bo")
    exposure, roll = table.expose("bo"), table.roll("bo", 2)
    table.undo(joined)
    assert (table.status(exposure), table.status(roll)) == ("unused", "unused")


def test_a_long_chain_of_undos_alternates_without_end(table):
    seq = hour = table.post("time", duration="1h")
    for _ in range(1101):
        seq = table.undo(seq)
    assert table.copy().status(hour) == "undone"


def test_the_start_of_a_campaign_cannot_be_undone(table):
    with pytest.raises(Invalid, match="fixed"):
        table.undo(1)


@pytest.mark.parametrize("undone", ["reveal", "roll"])
def test_a_roll_that_a_reveal_made_needless_can_be_repaired_like_any_other(undone, monkeypatch):
    monkeypatch.setattr(game, "CHECKPOINT_GAP", 1)
    monkeypatch.setattr(game, "GAP_PER_CHARACTER", 0)
    table = Table("wounds", Loaded(1)).disease().add("ann")
    early = table.post("note", text="Early")
    table.expose("ann", secret=True)
    table.expose("ann")
    for _ in range(3):
        table.post("note", text="Meanwhile")
    seqs = {"reveal": table.post("reveal", character="ann", disease="ague"), "roll": table.roll("ann", 6)}
    table.undo(early)  # So that the checkpoints are made with the roll in the log.
    table.undo(seqs[undone])
    assert table.game.state == table.copy().game.state
    assert bool(table.check("ann")) == (undone == "roll")


def test_a_summary_names_people_in_the_same_order_however_replay_visited_them():
    table = Table("staged").add("bo", "ann")
    table.post("modifier", characters=["bo", "ann"], name="Tonic", bonus=1, duration="1h")
    passing = table.post("time", duration="2h")
    outcomes = table.game.outcomes(passing)
    told = {summaries.summary(table.game, order)[0].text for order in (outcomes, outcomes[::-1])}
    assert told == {"2 are no longer under Tonic: ann and bo"}


def test_the_history_says_that_correcting_a_plan_takes_back_none_of_its_time():
    table = Table("staged").add("ann")
    plan = table.post("plan", kind="travel", duration="20d")
    correction = table.post("correction", event=plan, changes={"duration": "2d"})
    assert table.game.state.clock == 20 * 86400
    assert "The time that it had passed stays" in standing.remark(table.game, correction)
