"""Whatever is typed or uploaded, the answer is a result or a plain refusal."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given, settings
from hypothesis import strategies as st

from campaign import forms
from campaign.log import cache
from campaign.models import Campaign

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


def test_no_form_crashes_whatever_is_typed_into_it_and_the_log_still_loads(api, gm, rules):
    campaign = api.campaign(rules).add("Valen")
    game = cache.game_of(Campaign.objects.get())
    fields = {
        kind: [one.name for one in forms.controls(game, cls, {})] for kind, cls in game.system.vocabulary.types.items()
    }
    sound = dict.fromkeys(["character", "characters", "carer"], "valen") | {"disease": next(iter(game.state.library))}
    sound |= {"duration": "8h", "stage": "1", "kind": "wait", "text": "A note", "name": "Bo", "event": "6"}

    @settings(max_examples=300)
    @given(st.sampled_from(sorted(fields)), st.data())
    def submit(kind, data):
        odd = st.dictionaries(st.sampled_from([*fields[kind], "before"]), WORDS | st.text(max_size=8), max_size=2)
        form = sound | data.draw(odd)
        assert gm.submit(f"{campaign.pages}/do/{kind}", **form).status_code in (200, 204, 404, 409, 422)

    submit()
    events = campaign.events()
    cache.forget(campaign.id)
    assert campaign.events() == events
    assert len(events) > game.head + 5, "hardly anything got as far as the log"
