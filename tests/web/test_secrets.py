"""Two campaigns that differ only in hidden things give a player the same bytes."""

import re
from random import Random

import pytest

from tests.tables import SAMPLE_DISEASES
from tests.web.conftest import browser

# A disease that never comes to light, and the face of the server's dice that keeps it so.
SLEEPER = {
    "pestilence": ({"exposure_dc": 0}, 20),
    "staged": ({"onset": "1d2 days", "dc": 0}, 20),
    "wounds": ({"incubation": "1d4+50 years", "rarity": "rare"}, 1),
}


class Watched:
    """A campaign, and everything that Ann's player and the TV can get out of it."""

    def __init__(self, api, rules, **disease):
        self.gm = api.campaign(rules).add("Ann", "Bo", "Cy")
        self.gm.post("disease", **{"id": "ague", "name": "Ague"} | SAMPLE_DISEASES[rules] | disease)
        self.ann = self.gm.invite("ann")
        self.phone, self.tv = browser(link=self.ann.url), browser(link=self.gm.invite(role="display").url)

    def plain(self, reply):
        return reply.status_code, reply.text.replace(self.gm.id, "CAMPAIGN")

    def everything(self):
        api, pages = self.ann.api, self.gm.pages
        reads = ["/state", "/events", "/events?after=2&limit=2", "/state?as_of=9", "/state?as_of=999", "/verify"]
        reads += ["/characters/ann/forecast", "/diseases"]
        tries = [
            {"type": "treatment", "character": "bo", "carer": "ann", "disease": guess}
            for guess in ("sleeper", "illness-9")
        ]
        tries += [{"type": "undo", "event": 20}, {"type": "roll", "check": "ann.0"}, {"type": "roll", "check": "bo.0"}]
        # The pages hold the very fragments that their sockets push.
        replies = [self.phone.get(f"{pages}/{page}") for page in ("sheet?all=1", "sheet?as_of=9&as=bo", "history")]
        replies += [self.tv.get(f"{pages}/display"), *(api.call("GET", self.gm.path + path) for path in reads)]
        return [self.plain(reply) for reply in [*replies, *map(self.ann.send, tries)]]


def visible_move(watched, chance):
    """The same for both campaigns, given equal sources of chance."""
    gm, who = watched.gm, chance.choice(["ann", "bo", "cy"])
    if (checks := gm.state()["checks"]) and chance.random() < 0.75:
        check = chance.choice(checks)
        faces = [chance.randint(1, 20 if check["dice"] == "1d20" else 6) for _ in range(int(check["dice"][0]))]
        by_ann = check["roller"] == "ann"
        reply = (watched.ann if by_ann else gm).send({"type": "roll", "check": check["id"], "dice": faces})
        return watched.plain(reply) if by_ann else None
    move = chance.choice(
        [
            {"type": "exposure", "characters": ["ann", "bo"], "disease": "ague", "secret": False},
            {"type": "contact", "characters": ["ann", "bo", "cy"], "secret": False},
            {"type": "rest", "duration": "1d"},
            {"type": "time", "duration": "12h"},
            {"type": "cure", "character": who, "disease": "ague"},
            {"type": "diagnosis", "character": who, "carer": "ann"},
            {"type": "treatment", "character": who, "carer": "ann", "disease": "ague"},
            None,
        ]
    )
    if move is None:
        rolls = [one["seq"] for one in gm.events() if one.get("typed") and one["status"] == "applied"]
        return rolls and gm.send({"type": "undo", "event": rolls[-1]}).status_code
    return watched.plain(watched.ann.send(move)) if "carer" in move else gm.send(move).status_code


def hidden_move(gm, chance):
    who = chance.choice(["ann", "bo", "cy"])
    secrets = [one for one in gm.events() if one.get("hidden") or (one["type"] == "exposure" and one["secret"])]
    moves = [
        {"type": "exposure", "characters": [who], "disease": "sleeper", "secret": True},
        {"type": "exposure", "characters": ["ann", "bo"], "disease": "sleeper", "secret": True},
        {"type": "cure", "character": who, "disease": "sleeper"},
        {"type": "note", "text": "The sleeper stirs."},
    ]
    if secrets:
        target = chance.choice(secrets)
        moves += [{"type": "undo", "event": target["seq"]}] * 2
        if "dice" in target:
            moves.append({"type": "correction", "event": target["seq"], "changes": {"dice": target["dice"]}})
    # Later, the rules themselves could betray a secret contact: by the ague that it passes on, or by
    # holding its members behind an undone roll.
    if not any(one.get("disease") == "ague" or one.get("typed") for one in gm.events()):
        moves += [{"type": "contact", "characters": ["ann", "bo", "cy"], "secret": True}] * 2
    return gm.send(chance.choice(moves)).status_code == 201


@pytest.mark.parametrize("seed", range(3))
def test_hidden_events_and_their_repair_leave_no_trace(api, load_dice, rules, seed):
    plain, plotted, hidden = Watched(api, rules), Watched(api, rules), Random(seed)
    fields, face = SLEEPER[rules]
    load_dice(face)
    plotted.gm.post("disease", name="Sleeper", **SAMPLE_DISEASES[rules] | fields)
    chances, plots = (Random(seed), Random(seed)), 0
    for _ in range(25):
        plots += hidden_move(plotted.gm, hidden)
        assert visible_move(plain, chances[0]) == visible_move(plotted, chances[1])
        assert plain.everything() == plotted.everything()
    assert plots > 10
    assert any(event.get("hidden") for event in plotted.gm.events())
    assert any(event["type"] == "roll" for event in plain.ann.events())


def test_two_unknown_illnesses_with_the_same_symptoms_cannot_be_told_apart(api, load_dice, rules):
    load_dice(2)
    other = {
        "pestilence": {
            "exposure_dc": 19,
            "dc": 13,
            "points": 1,
            "stages": [{"from": 1, "effects": "Cough"}, {"from": 9}],
        },
        "staged": {"dc": 14, "counteract": 5, "stages": [{}, {"effects": "Fever"}, {"effects": "Fits"}]},
        "wounds": {"virulence": "lethal", "rarity": "rare", "immunity": True},
    }[rules]
    pair = Watched(api, rules), Watched(api, rules, id="blight", name="Blight", **other)
    for watched, disease in zip(pair, ("ague", "blight"), strict=True):
        watched.gm.post("exposure", characters=["ann", "bo"], disease=disease, secret=True)
        watched.gm.post("rest", duration="1d")
        assert watched.ann.sheet("ann")["infections"][0]["name"] == "Unknown illness"
    assert pair[0].everything() == pair[1].everything()
    for watched, disease in zip(pair, ("ague", "blight"), strict=True):
        if rules != "pestilence":  # There a failure would take only one of them to its next stage.
            watched.ann.roll("ann", 10) if rules == "staged" else watched.ann.roll("ann", total=-5)
        watched.gm.post("cure", character="bo", disease=disease)
    assert pair[0].everything() == pair[1].everything()


def test_a_player_is_not_told_that_a_repair_holds_them_at_a_secret_contact(api):
    pair = Watched(api, "pestilence"), Watched(api, "pestilence")
    for watched in pair:
        watched.gm.post("exposure", characters=["bo"], disease="ague")
        roll = watched.gm.roll("bo", 20)["seq"]
        if watched is pair[1]:
            watched.gm.post("contact", characters=["ann", "bo"], secret=True)
        watched.gm.post("time", duration="1h")
        watched.gm.post("undo", event=roll)
    assert pair[1].gm.sheet("ann")["waiting"]
    assert pair[0].everything() == pair[1].everything()


def test_players_learn_nothing_of_characters_outside_the_party(api):
    watched = Watched(api, "pestilence")
    watched.gm.add("Duke", group="Cultists").post("ruling", character="duke", disease="ague", stage=1)
    watched.gm.post("rest", duration="1h", characters=["duke"])
    watched.gm.post("time", duration="1h", strenuous=["duke", "bo"])
    assert "duke" not in str(watched.everything()).lower()
    assert len({watched.ann.send({"type": "roll", "check": f"{who}.0"}).text for who in ("duke", "nobody")}) == 1


def test_an_exposure_or_note_that_was_meant_to_be_secret_is_unreadable_once_undone(api):
    watched = Watched(api, "staged")
    for slip in (
        {"type": "exposure", "characters": ["ann"], "disease": "pox"},
        {"type": "note", "text": "Pox!", "public": True},
    ):
        watched.gm.post("undo", event=watched.gm.post(**slip)["seq"])
    assert "Pox" not in str(watched.everything())


def test_a_reveal_leaves_a_second_exposure_that_has_not_shown_a_secret(api):
    watched = Watched(api, "staged")
    watched.gm.post("ruling", character="ann", disease="pox", stage=1, secret=True)
    watched.gm.post("exposure", characters=["ann"], disease="pox", secret=True)
    watched.gm.post("reveal", character="ann", disease="pox")
    assert [one["stage"] for one in watched.ann.sheet("ann")["infections"]] == [1]


def test_a_secret_dose_of_a_known_disease_does_not_show_in_the_pool_until_a_rest(api):
    watched = Watched(api, "pestilence")
    watched.gm.post("ruling", character="ann", disease="ague", stage=1)
    before = watched.everything()
    watched.gm.post("exposure", characters=["ann"], disease="ague", points="1d3", secret=True)
    assert watched.gm.sheet("ann")["pestilence"] > 1
    assert watched.everything() == before


@pytest.mark.parametrize("naming", ["reveal", "diagnosis"])
def test_a_reveal_or_a_diagnosis_names_an_unknown_illness(api, naming):
    watched = Watched(api, "wounds")
    watched.gm.post("ruling", character="ann", disease="ague", stage=2, secret=True)
    assert not re.search("ague", str(watched.everything()).replace("laguebook", ""), re.I)
    if naming == "reveal":
        watched.gm.post("reveal", character="ann", disease="ague")
    else:
        watched.ann.post("diagnosis", character="ann", carer="ann")
        watched.ann.roll("ann", 6, 6)
    assert watched.ann.sheet("ann")["infections"][0]["disease"] == "ague"


def test_the_gm_sees_just_what_a_player_does_and_did(api, gm):
    watched, fragment = Watched(api, "wounds"), {"HX-Request": "true"}
    head = watched.gm.post("ruling", character="ann", disease="ague", stage=2, secret=True)["seq"]
    sheet = f"{watched.gm.pages}/sheet"
    assert gm.get(f"{sheet}?as=ann", headers=fragment).text == watched.phone.get(sheet, headers=fragment).text
    watched.gm.post("reveal", character="ann", disease="ague")
    assert "Unknown illness" in gm.get(f"{sheet}?as=ann&as_of={head}").text
