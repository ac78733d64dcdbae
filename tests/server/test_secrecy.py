"""Two campaigns that differ only in hidden things give a player the same bytes, until something may show."""

import re
import sys
from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path
from random import Random

import pytest

from tests.servers import Server
from tests.tables import SAMPLE_DISEASES

LEAST_SEEDS = 10  # More are played until every kind of move has been made a few times.
MOST_SEEDS = 30
MOVES = 30
PARTY = ["ann", "bo", "cy"]
# Slow to show, so that much can happen while they are hidden.
SLOW = {
    "pestilence": {"points": "1d2", "immunity": True, "stages": [{"from": 3, "contagious": True}, {"from": 9}]},
    "staged": {"onset": "1d4+2 days", "immunity": True},
    "wounds": {"incubation": "1d4+2 days", "immunity": True, "rarity": "rare"},
    "pf2e": {
        "kind": "poison",
        "onset": "1d2 days",
        "immunity": True,
        "stages": [{"silent": True, "contagious": True, "duration": "1d2+2 days"}, {"damage": ["1d6 poison"]}],
    },
    "dnd5e": {
        "onset": "1d2 days",
        "immunity": True,
        "stages": [*[{"silent": True, "contagious": True}] * 3, {"exhaustion": 1}],
    },
}
SILENT = ("pf2e", "dnd5e")  # Those with stages that do not show.
# A real server, whose dice show the face that a file names.
LOADED = (
    "import os, sys, django; os.environ['DJANGO_SETTINGS_MODULE'] = 'campaign.settings'; django.setup(); "
    f"sys.path.append({str(Path(__file__).parents[2])!r}); "
    "from campaign import cli; from campaign.eventstore import append; from tests.tables import FromFile; "
    "append.DICE = FromFile('face'); cli.main()"
)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("loaded"), command=[sys.executable, "-c", LOADED]) as running:
        yield running
    assert "Traceback" not in running.output


class Watched:
    """A campaign, and everything that Ann's player and the TV can get out of it."""

    def __init__(self, server, rules, stack):
        self.server = server
        self.rules = rules
        self.gm = server.api.campaign(rules, rerolls=True).add("Ann", "Bo", "Cy")
        self.gm.add("Duke", "Fay", group="Cult", auto_roll=True).add("Eve", group="Cult")
        self.gm.post("disease", name="Ague", **SAMPLE_DISEASES[rules])
        self.gm.post("disease", name="Blight", **SAMPLE_DISEASES[rules] | SLOW[rules])
        self.ann = self.gm.invite("ann")
        self.phone = stack.enter_context(closing(server.visit(self.ann.url)))
        self.tv = stack.enter_context(closing(server.visit(self.gm.invite(role="display").url)))
        self.socket = stack.enter_context(self.phone.watch(self.gm, "sheet"))
        self.open_events = []  # The seqs of the open moves, for repairs to name.
        self.secrets = []
        self.knows_blight = False
        self.frames()

    def anonymous(self, text):
        return text.replace(self.gm.id, "CAMPAIGN")

    def frames(self):
        """All that the socket has pushed since it was last asked."""
        page = self.phone.fragment(self.gm, "sheet")
        pushed = []
        while self.socket.page != page:
            pushed.append(self.anonymous(self.socket.recv(20)))
        return pushed

    def everything(self):
        pages = [self.phone.fragment(self.gm, "sheet?all=1"), self.tv.fragment(self.gm, "display")]
        seen = {"state": self.ann.state(), "events": self.ann.events(), "frames": self.frames()}
        return seen | {"pages": [self.anonymous(page) for page in pages]}

    def from_page(self, visitor, path, **form):
        return visitor.submit(f"{self.gm.pages}/{path}", **form)

    def move(self, kind, detail):
        """Make an open move, and give what its maker was told, unless it was refused."""
        head = self.gm.state()["seq"]
        if kind == "repair":
            place, event = detail
            reply = self.gm.send(event | {"event": self.open_events[place]})
        elif kind == "player":
            reply = self.from_page(self.phone, f"do/{detail['type']}", **detail)
        elif kind == "page":
            reply = self.from_page(self.server.gm, detail["page"], **detail)
        else:
            reply = self.gm.send(detail)
        if reply.is_success:
            self.open_events.append(head + 1)
        if reply.is_success and kind == "api" and detail.get("disease") == "blight":
            self.knows_blight = True
            if detail["type"] == "ruling":
                self.secrets.clear()  # It may have named one of them, which is then no secret to undo.
        return reply.is_success, reply.text if kind == "player" else None


def open_move(plain, chance):
    """Chosen from the campaign with no secrets."""
    state = plain.gm.state()
    who = chance.choice(PARTY)
    disease = chance.choice(["ague", "blight", "blight"])
    checks = [check for check in state["checks"] if check["roller"] in PARTY]
    if checks and chance.random() < 0.7:
        check = chance.choice(checks)
        count, sides = map(int, check["dice"].partition("-")[0].split("d"))
        roll = {"type": "roll", "check": check["id"], "dice": [chance.randint(sides // 3 or 1, sides)] * count}
        return "api", roll
    rolls = [event for event in plain.gm.events() if event.get("typed")]
    plan = {"type": "plan", "duration": "1d", "characters": [*PARTY, "duke"], "meetings": 20}
    moves = [
        ("api", {"type": "exposure", "characters": chance.sample(PARTY, 2), "disease": disease, "secret": False}),
        ("api", {"type": "exposure", "characters": ["ann"], "disease": disease, "secret": False}),
        ("api", {"type": "contact", "characters": [*chance.sample(PARTY, 2), "duke"], "secret": False}),
        ("api", {"type": "ruling", "character": who, "disease": disease, "stage": 1}),
        ("api", {"type": "cure", "character": who, "disease": disease}),
        ("api", {"type": "time", "duration": "5h"}),
        ("api", {"type": "modifier", "characters": [who], "name": "Tonic", "bonus": "1d2", "duration": "1d"}),
        ("api", plan | {"kind": chance.choice(["wait", "bed", "outbreak"])}),
        ("api", {"type": "continue"}),
        ("page", {"page": "do/rest", "duration": "6h"}),
        ("page", {"page": "until-morning"}),
    ]
    if plain.rules == "pestilence":
        moves.append(("api", {"type": "treatment", "character": who, "points": chance.choice([1, "1d2"])}))
    else:
        moves.append(("player", {"type": "treatment", "character": who, "carer": "ann", "disease": disease}))
        moves.append(("api", plan | {"kind": "bed", "characters": [who], "carer": "fay"}))
    if plain.rules in ("wounds", *SILENT):
        moves.append(("player", {"type": "diagnosis", "character": who, "carer": "ann"}))
    if rolls:
        moves += [("api", {"type": "roll", "check": rolls[-1]["check"], "reroll": True})] * 4
    if plain.open_events:
        place = -chance.randint(1, min(4, len(plain.open_events)))
        moves += [("repair", (place, {"type": "undo", "whole_action": chance.random() < 0.5}))] * 2
    return chance.choice(moves)


def hidden_move(plotted, chance):
    """Says what kind of thing it did."""
    gm = plotted.gm
    who = chance.choice(PARTY)
    moves = {
        "exposure": {
            "type": "exposure",
            "characters": [who, "ann"][who == "ann" :],
            "disease": "blight",
            "secret": True,
        },
        "contact": {"type": "contact", "characters": [*chance.sample(PARTY, 2), "duke", "eve"], "secret": True},
        "ruling": {
            "type": "ruling",
            "character": "eve",
            "disease": "blight",
            "stage": 1,
            "secret": chance.random() < 0.5,
        },
        "hidden group": {
            "type": "exposure",
            "characters": ["eve"],
            "disease": "blight",
            "secret": chance.random() < 0.5,
        },
        "note": {"type": "note", "text": "The cult stirs."},
        "source": {
            "type": "source",
            "name": "Well",
            "disease": "blight",
            "groups": ["Cult"],
            "characters": [who],
            "every": "7h",
            "secret": True,
        },
        "mingling": {"type": "group", "name": "Cult", "meetings": 2},
        "slip": {"type": "exposure", "characters": [who], "disease": "blight", "secret": False},
    }
    if not plotted.knows_blight:  # Afterwards these could be about an infection that is no secret.
        moves["hidden carrier"] = {
            "type": "ruling",
            "character": "duke",
            "disease": "blight",
            "stage": 1,
            "secret": True,
        }
        moves["cure"] = {"type": "cure", "character": who, "disease": "blight"}
    if plotted.secrets:
        moves["repair"] = {"type": "undo", "event": chance.choice(plotted.secrets)}
    if check := gm.check("eve"):
        moves["roll"] = {"type": "roll", "check": check["id"]}
    kind = chance.choice([*moves, "exposure", "contact"])
    reply = gm.send(moves[kind])
    if not reply.is_success:
        return None
    appended = [event["seq"] for event in reply.json()["events"]]
    if kind == "slip":  # Meant as a secret: players saw it for a moment, and must be left with no trace of it.
        plotted.frames()
        gm.post("undo", event=appended[0], whole_action=True)
        plotted.frames()
    elif kind != "cure":
        plotted.secrets += appended
    return kind


def illnesses(watched):
    """Those in the party that have shown, of the sorts that a hidden move can bring."""
    shown = [one for one in watched.gm.get("/cases")["items"] if one["ill_at"] is not None]
    sheets = watched.gm.state()["characters"]
    silent = {(sheet["id"], one["disease"]) for sheet in sheets for one in sheet["infections"] if one["hidden"]}
    shown = [one for one in shown if watched.rules not in SILENT or (one["character"], one["disease"]) not in silent]
    suspect = [one for one in shown if one["character"] in PARTY and (one["from"] or one["disease"] == "blight")]
    return {(one["character"], one["disease"], one["ill_at"]) for one in suspect}


def why_it_may_show(plain, plotted):
    """The ways in which the rules let a secret show. Only the GM's records are asked."""
    if illnesses(plotted) - illnesses(plain):
        return "symptoms"
    events = [event for event in plotted.gm.events() if event["status"] != "undone"]
    for roll in (event for event in events if event["type"] == "roll" and not event.get("hidden")):
        effects = " ".join(roll["effects"])
        would_have_infected = re.search("fail|infected", roll["text"]) and re.search("is immune|shrugs off", effects)
        if "known to be" in effects or would_have_infected:
            return "came to light"
    if plotted.rules == "pf2e":
        doses = [one for one in events if one.get("hidden") and one["kind"] == "exposure" and one["roller"] in PARTY]
        known = {
            one["id"]
            for one in plain.gm.state()["characters"]
            for ill in one["infections"]
            if ill["disease"] == "blight"
        }
        if any(one["roller"] in known and re.search("worsens|another dose", " ".join(one["effects"])) for one in doses):
            return "another dose of a known poison"
    if plotted.rules == "pestilence":
        points = [
            one["seq"] for one in events if one.get("hidden") and one["kind"] == "points" and one["roller"] in PARTY
        ]
        if points and end_of_last_night(events) > min(points):
            return "a night's rest"
    return None


def end_of_last_night(events):
    """A rest in which a source strikes is logged in parts, and ends with the last of them."""
    end, is_night = 0, False
    for one in events:
        if one["type"] in ("rest", "time"):
            is_night = one["type"] == "rest" and one["duration"] != "6h"
        if is_night and one["type"] in ("rest", "lapse"):
            end = one["seq"]
    return end


def play(server, rules, seed, reached):
    chance = Random(seed)
    with ExitStack() as stack:
        plain = Watched(server, rules, stack)
        plotted = Watched(server, rules, stack)
        for _ in range(MOVES):
            (server.data / "face").write_text(str(chance.choice([1, 1, 3, 20])))
            story = [hidden_move(plotted, chance)]
            if shown := why_it_may_show(plain, plotted):
                return shown
            assert plain.everything() == plotted.everything(), (seed, story)
            story.append(move := open_move(plain, chance))
            answer = plain.move(*move)
            # The GM's own refusals may differ, since the GM knows the secrets. A player's must not.
            other = plotted.move(*move) if answer[0] or move[0] == "player" else answer
            if shown := why_it_may_show(plain, plotted):
                return shown
            assert (answer, plain.everything()) == (other, plotted.everything()), (seed, story)
            reached.update([story[0], answer[0] and name_of(*move)])
    return "nothing"


def name_of(kind, detail):
    if kind in ("repair", "page"):
        return f"open {kind}"
    return "open reroll" if detail.get("reroll") else f"open {detail['type']}"


def test_hidden_things_leave_no_trace_in_state_events_pages_or_frames(server, rules):
    reached = Counter()
    endings = Counter()
    hidden = ["exposure", "contact", "ruling", "hidden carrier", "hidden group", "slip", "repair", "source"]
    in_the_open = [f"open {kind}" for kind in ("exposure", "contact", "ruling", "plan", "page", "reroll", "repair")]
    for seed in range(MOST_SEEDS):
        if seed >= LEAST_SEEDS and min(reached[kind] for kind in hidden + in_the_open) >= 3:
            break
        endings[play(server, rules, seed, reached)] += 1
    assert min(reached[kind] for kind in hidden + in_the_open) >= 3, (reached, endings)
