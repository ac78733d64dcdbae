"""Whatever is typed or uploaded, the answer is a result or a plain refusal."""

from random import Random

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given, settings
from hypothesis import strategies as st

from campaign.eventstore import append, cache
from campaign.models import Campaign
from campaign.web import forms

PEOPLE = ("valen", "mira", "oswin")
ROSTER = b'Name,Group,Auto roll,Immune\n"Smith, John",Mill,yes,\nBo,,no,\n'
WORDS = st.sampled_from(
    ["", "valen", "1", "2", "0", "-1", "1d4", "8h", "true", "½", "\x00", "9" * 30, "bed", "pox", "cold"]
)


@st.composite
def damaged(draw, file):
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(file)))
        patch = draw(st.binary(max_size=4) | st.sampled_from([b'"', b"\n", b"[", b",", b"=", b"1e999", b"{}"]))
        file = file[:start] + patch + file[start + draw(st.integers(0, 12)) :]
    return file


@pytest.mark.parametrize("kind", ["roster", "diseases", "export"])
def test_a_damaged_file_never_crashes_its_reader(campaign, gm, kind):
    path, file = {
        "roster": (f"{campaign.pages}/roster", ROSTER),
        "diseases": (
            f"{campaign.pages}/library/import",
            gm.get(f"{campaign.pages}/library/export?id=spore-fever").content,
        ),
        "export": ("/campaigns/import", campaign.get("/export")),
    }[kind]

    @settings(max_examples=150)
    @given(damaged(file))
    def upload(content):
        assert gm.submit(path, file=SimpleUploadedFile("file", content)).status_code in (200, 409, 422)

    upload()


def sound_form(game, kind, chance):
    """What a GM might type as things stand: it names people, diseases, checks and events that exist."""
    who, other = chance.sample(PEOPLE, 2)
    carried = [one.disease.id for one in game.sheet(who).infections] if who in game.state.sheets else []
    form = {
        "character": who,
        "characters": [who, other],
        "disease": chance.choice(carried or list(game.state.library)),
        "duration": "8h",
        "stage": "1",
        "points": "1",
        "kind": chance.choice(["wait", "travel", "bed", "outbreak"]),
        "text": "A note",
        "name": f"Stranger {game.head}",
        "event": max(2, game.head - chance.randrange(5)),
        "expect": game.head,  # Confirms a forgotten event, which would otherwise only be previewed.
    }
    if game.system.has_carers and (kind != "plan" or form["kind"] == "bed"):
        form["carer"] = other
    if checks := game.checks():
        form["check"] = game.check_id(chance.choice(checks))
    return form


def anything_in(game, field, chance):
    """A seq or an id that exists, whether or not it makes sense in this form."""
    if field in ("before", "event"):
        return chance.randint(1, game.head)
    if field in ("disease", "immune"):
        return chance.choice(list(game.state.library))
    if field == "check" and game.checks():
        return game.check_id(chance.choice(game.checks()))
    return chance.choice([*game.state.sheets, *PEOPLE])


def test_no_form_crashes_whatever_is_typed_into_it_and_the_log_still_loads(api, gm, rules, monkeypatch):
    monkeypatch.setattr(append, "DICE", Random(1))
    campaign = api.campaign(rules).add(*map(str.title, PEOPLE))
    start = cache.game_of(Campaign.objects.get())
    types = start.system.codec.types
    fields = {kind: [one.name for one in forms.controls(start, cls, {})] for kind, cls in types.items()}
    accepted = []

    def appends(kind, form):
        head = Campaign.objects.get().head
        assert gm.submit(f"{campaign.pages}/do/{kind}", **form).status_code in (200, 204, 404, 409, 422)
        return Campaign.objects.get().head > head

    @settings(max_examples=300)
    @given(st.sampled_from(sorted(fields)), st.integers(0, 2**32).map(Random), st.data())
    def submit(kind, chance, data):
        game = cache.game_of(Campaign.objects.get())
        sound = sound_form(game, kind, chance)
        names = data.draw(st.lists(st.sampled_from([*fields[kind], "before"]), min_size=1, max_size=2))
        odd = {name: data.draw(WORDS | st.text(max_size=8)) for name in names}
        odd |= {name: anything_in(game, name, chance) for name in names if chance.random() < 0.4}
        if appends(kind, sound | odd):
            accepted.append(kind)
        else:
            appends(kind, sound)  # So that later forms meet illnesses, open checks and plans.

    submit()
    events = campaign.events()
    cache.forget(campaign.id)
    assert campaign.events() == events
    assert len(accepted) >= 20, "hardly any fuzzed form got as far as the log"
