"""The lines that searches keep are those that would be worded afresh."""

from random import Random

from campaign.projections import transcript
from campaign.projections.transcript import Transcript
from diseases.engine import game
from tests import improvising
from tests.web.test_parts import move


def lines(of):
    return list(map(Transcript(of).line, range(1, of.head + 1)))


def test_after_any_moves_a_search_reads_what_the_history_now_says(rules, monkeypatch):
    monkeypatch.setattr(game, "CHECKPOINT_GAP", 3)
    monkeypatch.setattr(game, "GAP_PER_CHARACTER", 0)
    kept = 0
    for seed in range(4):
        chance = Random(seed)
        table = improvising.opening(rules, chance)
        before = lines(table.game)
        for number in range(60):
            move(table, chance)
            if number % 10 == 4:
                table.post("note", text="Was it so?", event=chance.randint(2, table.game.head))
            if number % 30 == 20:
                improvising.attempt(table, {"type": "character_change", "character": "ann", "name": f"Ann {number}"})
            games = [table.game, table.game.at(chance.randint(1, table.game.head))]
            found = [lines(one) for one in games]
            for one, its_lines in zip(games, found, strict=True):
                with monkeypatch.context() as patch:
                    patch.setattr(transcript, "_latest", {})
                    assert its_lines == lines(one), (seed, table.game.head, one.head)
            kept += sum(old is new for old, new in zip(before, found[0], strict=False))
            before = found[0]
    assert kept > 2000
