import pytest

from campaign.models import ApiToken, Seat
from tests.tables import SAMPLE_DISEASES

AGUE = {"type": "disease", "name": "Ague", **SAMPLE_DISEASES["pestilence"]}
EXPOSE = {"type": "exposure", "characters": ["valen"], "disease": "spore-fever"}


@pytest.mark.parametrize(
    ("event", "cause"),
    [
        ({"type": "time", "durration": "1h"}, "durration: there is no such field"),
        ({"type": "time", "duration": "2 years"}, "a year at most"),
        ({"type": "time", "duration": "1d4 days"}, "cannot be dice"),
        ({"type": "character", "name": "Valen", "id": "valen"}, "“valen” is taken"),
        ({"type": "character", "name": "A\x00"}, "control characters"),
        ({"type": "character", "name": "A" * 101}, "at most 100"),
        ({"type": "character", "name": "A", "scores": {"resilence": 1}}, "resilience"),
        ({"type": "character", "name": "A", "auto_roll": "maybe"}, "auto_roll"),
        ({"type": "character", "name": "A", "immune": ["spore-fevre"]}, "Did you mean “spore-fever”"),
        ({"type": "character_change", "character": "valen"}, "at least one field"),
        ({"type": "settings", "changes": {"extended_rst": "6h"}}, "extended_rst: there is no such field"),
        ({"type": "roll", "check": "nonsense"}, "no such check"),
        ({"type": "roll", "check": "valen.0", "hidden": True}, "hidden: there is no such field"),
        ({"type": "undo", "event": 999}, "no event 999"),
        ({"type": "diagnosis", "character": "valen", "carer": "mira"}, "type must be one of"),
        (EXPOSE | {"characters": []}, "at least 1"),
        (EXPOSE | {"characters": ["valen", "valen"]}, "only once"),
        (EXPOSE | {"points": -1}, "not negative"),
        (EXPOSE | {"points": "999d6"}, "1 to 100 dice"),
        (AGUE | {"stages": []}, "at least 1"),
        (AGUE | {"stages": [{"from": n} for n in range(51)]}, "at most 50"),
        (AGUE | {"stages": [{"from": 2}, {"from": 2}]}, "higher than the one before"),
        (b'{"type": "correction", "event": 6, "changes": {"scores": {"resilience": NaN}}}', "resilience"),
        (b"{not json", "Invalid JSON"),
        (b"[" * 100_000, "Invalid JSON"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_bad_input_is_refused_with_its_cause_and_appends_nothing(campaign, event, cause):
    before, reply = campaign.state(), campaign.send(event)
    assert (reply.status_code, campaign.state()) == (422, before)
    assert cause in reply.json()["detail"]


def test_a_misspelt_parameter_is_an_error_and_not_a_default(api, campaign):
    assert api.call("GET", f"{campaign.path}/state?asof=3").status_code == 422
    assert api.call("GET", f"{campaign.path}/characters/valen/forecast?activty=resting").status_code == 422


@pytest.mark.parametrize(
    ("name", "id"), [("Éowyn O’Hara", "eowyn-ohara"), ("李 白", "李-白"), ("रीमा", "रीमा"), ("R2-D2 ❶", "r2-d2")]
)
def test_an_id_is_made_from_the_name(campaign, name, id):
    assert campaign.post("character", name=name)["id"] == id


def test_an_event_that_could_not_be_read_back_is_never_stored(api):
    grows_when_lowered = "İ" * 60
    assert (
        api.campaign("staged").send({"type": "character", "name": "A", "scores": {grows_when_lowered: 1}}).status_code
        == 422
    )


def test_a_check_can_be_rolled_only_once_even_if_the_next_looks_the_same(campaign):
    campaign.post(**EXPOSE)
    campaign.post(**EXPOSE)
    roll = {"type": "roll", "check": campaign.check("valen")["id"], "dice": [20]}
    assert [campaign.send(roll).status_code for _ in range(2)] == [201, 409]


def test_a_player_rolls_their_own_checks_and_does_nothing_else(campaign):
    valen = campaign.invite("valen")
    campaign.post(**EXPOSE | {"characters": ["valen", "mira"]})
    assert valen.send({"type": "roll", "check": campaign.check("mira")["id"]}).status_code == 403
    assert valen.send({"type": "cure", "character": "valen", "disease": "spore-fever"}).status_code == 403
    assert valen.roll("valen", 20)["text"].endswith("avoids it")
    assert campaign.events()[-1]["author"] == "Valen"


def test_the_gm_can_switch_real_dice_off_for_players(campaign):
    campaign.post("settings", changes={"typed_dice": False})
    campaign.post(**EXPOSE)
    valen, roll = campaign.invite("valen"), {"type": "roll", "check": campaign.check("valen")["id"]}
    assert [valen.send(event).status_code for event in (roll | {"dice": [20]}, roll)] == [403, 201]


def test_a_player_treats_an_unknown_illness_by_its_handle_once_until_time_passes(api):
    campaign = api.campaign("staged").add("Valen", "Mira")
    campaign.post("ruling", character="valen", disease="pox", stage=1, secret=True)
    mira = campaign.invite("mira")
    treat = {
        "type": "treatment",
        "character": "valen",
        "carer": "mira",
        "disease": mira.sheet("valen")["infections"][0]["disease"],
    }
    assert [mira.send(treat | other).status_code for other in ({"disease": "pox"}, {"carer": "valen"}, {}, {})] == [
        409,
        403,
        201,
        409,
    ]
    mira.roll("valen", 19)
    campaign.post("time", duration="1h")
    assert (campaign.sheet("valen")["infections"][0]["aids"], mira.send(treat).status_code) == (1, 201)


def test_tokens_are_stored_only_as_hashes(api, campaign):
    keys = [api.token, campaign.invite("valen").api.token]
    rows = str([*ApiToken.objects.values(), *Seat.objects.values()])
    assert not any(key in rows for key in keys)


def test_a_forecast_appends_nothing_and_waits_for_open_checks(api, campaign):
    path = f"{campaign.path}/characters/valen/forecast?duration=3d&activity=resting"
    campaign.post(**EXPOSE)
    assert api.call("GET", path).status_code == 409
    head = campaign.roll("valen", 1)["seq"]
    odds = api.ok("GET", path)
    assert (len(odds["days"]), odds["days"][1]["recovered"], campaign.state()["seq"]) == (4, pytest.approx(0.45), head)
