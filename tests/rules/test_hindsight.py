"""Looking back past repairs keeps no second copy of the game, and gives what a fresh look would."""

from random import Random

from diseases.engine import game, hindsight
from diseases.engine.hindsight import Hindsight
from diseases.events import LoggedRoll
from tests import improvising
from tests.tables import Table


def followed(table, looking_back, play):
    before = table.game
    play()
    if table.game.head > before.head:
        looking_back.move_on(before, table.game)


def test_what_is_noted_at_a_deep_repair_is_what_a_replay_would_find(rules, monkeypatch):
    monkeypatch.setattr(hindsight, "RECENT", 8)
    monkeypatch.setattr(game, "CHECKPOINT_GAP", 3)
    repairs = 0
    for seed in range(6):
        chance = Random(seed)
        table, noting = improvising.opening(rules, chance), Hindsight()
        for move in range(60):
            make = improvising.roll if table.game.state.stops else improvising.happening
            event = (improvising.repair if move % 6 == 5 else make)(table, chance)
            followed(table, noting, lambda event=event, table=table: improvising.attempt(table, event))
        now = table.game
        for seq in now.log.rewrites:
            assert noting.impact(now, seq) == Hindsight().impact(now, seq)
        for seq in (entry.seq for entry in now.log.entries if isinstance(entry.event, LoggedRoll)):
            assert noting.first_result(now, seq) == Hindsight().first_result(now, seq)
        repairs += len(now.log.rewrites)
    assert repairs > 20


def test_the_game_from_before_an_old_repair_is_let_go_once_play_goes_on():
    table, looking_back = Table("wounds").add("ann"), Hindsight()
    note = table.post("note", text="Early")
    for _ in range(1200):
        table.post("time", duration="1s")
    followed(table, looking_back, lambda: table.post("undo", event=note))
    assert looking_back.events_held(table.game) > 1000
    followed(table, looking_back, lambda: table.post("time", duration="1s"))
    assert looking_back.events_held(table.game) == 0
