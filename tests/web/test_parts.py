"""A page that is drawn a part at a time is the page that would be drawn afresh."""

from collections import Counter
from random import Random

from campaign.models import Campaign
from campaign.projections.names import Names, PlayerNames
from campaign.views import parts
from campaign.views.live_pages import LIVE_PAGES
from campaign.views.page import Page
from diseases.engine.actions import Action
from diseases.values.durations import DAY
from tests import improvising
from tests.tables import Table

VIEWERS = [("table", ()), ("town", ()), ("sheet", ("ann",)), ("sheet", ("bo", "di")), ("sheet", ("eve",))]


def draw(table, name, own, earlier=parts.BLANK):
    page = Page(Campaign(id="c", rules=table.system.name), {}, own)
    page.campaign.linked_characters = lambda: {"ann"}
    names = PlayerNames(table.game, own) if own else Names(table.game)
    return parts.draw(f"live/{name}.html", LIVE_PAGES[name].parts, page, table.game, names, earlier)


def move(table, chance):
    how = chance.random()
    if table.game.state.stops and how < 0.2:
        table.act(Action.roll_all)
    elif table.game.state.stops and how < 0.7:
        improvising.attempt(table, improvising.roll(table, chance))
    elif 0.9 < how <= 0.95:
        order = {"name": chance.choice(["Mill", "The party"]), "shown": chance.random() < 0.7, "meetings": 1}
        improvising.attempt(table, chance.choice([{"type": "group", **order}, {"type": "news", "text": "Hear ye"}]))
    else:
        improvising.attempt(table, (improvising.repair if how > 0.95 else improvising.happening)(table, chance))


def test_after_any_moves_every_part_is_as_a_reload_would_draw_it(rules):
    parts_were = Counter()
    for seed in range(5):
        chance = Random(seed)
        table = improvising.opening(rules, chance).add("eve", group="Mill")
        table.post("group", name=chance.choice(["Mill", "The party"]), shown=True)
        drawings = {viewer: draw(table, *viewer) for viewer in VIEWERS}
        for _ in range(60):
            for _ in range(chance.choice([1, 1, 1, 3])):
                move(table, chance)
            for viewer, earlier in drawings.items():
                drawings[viewer] = drawing = draw(table, *viewer, earlier)
                assert drawing.html == draw(table, *viewer).html, (seed, viewer, table.game.head)
                parts_were.update(part is earlier.parts[name] for name, part in drawing.parts.items())
    assert min(parts_were[True], parts_were[False]) > 1000


def changed(table, own, play):
    earlier = draw(table, "sheet", own)
    play()
    later = draw(table, "sheet", own, earlier)
    return [name for name in later.parts if f'id="part-{name}"' in later.changes_since(earlier)]


def test_time_changes_only_the_clock_and_history_of_someone_well(rules):
    table = Table(rules).add("ann", "bo")
    assert changed(table, ("ann",), lambda: table.post("time", duration="1h")) == ["clock", "history"]


def test_time_changes_only_the_charts_besides_for_someone_ill(rules):
    table = Table(rules).add("ann", "bo")
    table.post("ruling", character="ann", disease=table.system.epidemic, stage=1)
    table.post("time", duration="1 min")
    assert changed(table, ("ann",), lambda: table.post("time", duration="1 min")) == ["clock", "history", "charts"]


def test_one_line_sums_any_number_of_steps_of_time_and_leaves_what_came_before_in_sight(rules):
    table = Table(rules).add("ann")
    table.post("note", text="You set out.", public=True)
    for _ in range(100):
        table.post("time", duration="1 min")
    history = draw(table, "sheet", ("ann",)).html["history"]
    assert "Time passes: 1 hour 40 minutes" in history
    assert "You set out." in history


def test_giving_an_order_does_not_read_the_cases_again(rules):
    table = Table(rules).disease().add("eve", group="Mill")
    table.infect("eve")
    earlier = draw(table, "town", ())
    table.post("group", name="Mill", sealed=True)
    later = draw(table, "town", (), earlier)
    assert later.parts["outbreak"] is earlier.parts["outbreak"]
    assert later.html["orders"] != earlier.html["orders"]


def test_a_secret_or_a_strangers_illness_changes_no_part(rules):
    table = Table(rules).disease().add("ann").add("eve", group="Cult")
    assert changed(table, ("ann",), lambda: table.infect("eve")) == []
    assert changed(table, ("ann",), lambda: table.post("note", text="Eve did it.")) == []


def lines_of_history(table):
    return [(item.clock, item.text) for item in draw(table, "sheet", ("ann",)).view("history").items]


def test_time_that_is_put_into_the_past_has_a_line_of_its_own_with_its_own_day(rules):
    table = Table(rules).add("ann")
    note = table.post("note", text="For the GM")
    for _ in range(4):
        table.post("time", duration="2d")
    table.post("time", duration="3d", before=note)
    assert lines_of_history(table)[:2] == [(0, "Time passes: 3 days (added later)"), (3 * DAY, "Time passes: 8 days")]


def test_time_that_is_put_in_before_only_a_hidden_event_reads_like_any_other(rules):
    plain, with_note = Table(rules).add("ann"), Table(rules).add("ann")
    plain.post("time", duration="3d")
    with_note.post("time", duration="3d", before=with_note.post("note", text="For the GM"))
    assert lines_of_history(with_note) == lines_of_history(plain)


def test_a_long_course_is_listed_from_its_beginning_or_says_that_it_is_not():
    table = Table("staged").disease().add("ann")
    for number in range(41):
        table.infect("ann", stage=1 + number % 2)
        if number == 20:
            assert "falls ill" in draw(table, "sheet", ("ann",)).html["course"]
    assert "Anything earlier is in the history" in draw(table, "sheet", ("ann",)).html["course"]


def test_a_known_immunity_leaves_an_open_sheet_when_it_ends_though_a_secret_one_goes_on():
    table = Table("wounds").disease(immunity="2 days").add("ann")
    table.infect("ann")
    table.post("cure", character="ann", disease="ague")
    table.post("time", duration="1d")
    table.post("ruling", character="ann", disease="ague", stage=1, secret=True)
    table.post("cure", character="ann", disease="ague")
    earlier = draw(table, "sheet", ("ann",))
    table.post("time", duration="36h")
    assert "Immune to" in earlier.html["own"]
    assert "Immune to" not in draw(table, "sheet", ("ann",), earlier).html["own"]
