"""Pasted Pathfinder stat blocks. Every affliction here is invented."""

import json
import textwrap
import time
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaign.imports import stat_blocks
from diseases.events.errors import Invalid
from diseases.systems.pf2e import SYSTEM

STATS = (
    "Saving Throw DC 21 Fortitude; Onset 1d4 rounds; Maximum Duration 6 minutes; Stage 1 no effect (1 round); "
    "Stage 2 2d6 poison damage, enfeebled 2, and flat-footed (1 minute); Stage 3 dead"
)
RUNNING = f"Eel Spit (poison, virulent) Level 4; {STATS}"
FOUNDRY = """<p><strong>Activate</strong> <span class="action-glyph">2</span> (manipulate)</p>
<p><strong>Saving Throw</strong> @Check[fortitude|dc:21]</p><hr />
<p><strong>Onset</strong> [[/br 1d4 #rounds]]{1d4 rounds}</p><p><strong>Maximum Duration</strong>&nbsp;6 minutes</p>
<p><strong>Stage 1</strong> no effect (1 round)</p>
<p><strong>Stage 2</strong> @Damage[2d6[poison]] damage, @UUID[Compendium.pf2e.conditionitems.Item.x1]{Enfeebled 2},
and @UUID[Compendium.pf2e.conditionitems.Item.Off-Guard] (1 minute)</p><p><strong>Stage 3</strong> dead</p>"""
TOOLS = {
    "type": "affliction",
    "DC": 21,
    "savingThrow": "Fortitude",
    "onset": "{@dice 1d4} rounds",
    "maxDuration": "6 minutes",
    "stages": [
        {"stage": 1, "entry": "no effect", "duration": "1 round"},
        {
            "stage": 2,
            "entry": "{@damage 2d6} poison damage, {@condition enfeebled||enfeebled 2}, and {@condition flat-footed}",
            "duration": "1 minute",
        },
        {"stage": 3, "entry": "dead"},
    ],
}
TRAITS = ["poison", "virulent"]
FORMS = {
    "web page": f"Home\nEel SpitItem 4\nPoisonVirulent\nSource Fen Lore pg. 3\nPrice 9 gp\nBulk L\n\n{STATS}",
    "web page, a trait on each line": f"Eel Spit\nItem 4\nPoison\nVirulent\nActivate Interact (Injury)\n{STATS}",
    "labelled": f"Eel Spit (level 4) {STATS}".replace("; Onset", "\nTraits: Poison, Virulent\nOnset"),
    "one line": f"Eel Spit Item 4 Poison Virulent {STATS}",
    "book": "EEL SPIT ITEM 4\r\nPOISON VIRULENT\r\n"
    + STATS.replace("enfee", "enfee-\r\n").replace("flat-", "ﬂ at-\r\n").replace("Stage 3", "Stage\r\n3"),
    "markdown": "# Eel Spit *Item 4*\n[poison](a.md)  [[b.md|virulent]]\n\n"
    + STATS.replace("; ", "\n\n- ").replace("Stage 2", "**Stage 2**:").replace("2d6", "`2d6` (2d6)"),
    "Foundry's HTML": f"<h2>Eel Spit (poison, virulent) Level 4</h2>{FOUNDRY}",
    "Foundry's JSON": json.dumps(
        {
            "name": "Eel Spit",
            "system": {"description": {"value": FOUNDRY}, "level": {"value": 4}, "traits": {"value": TRAITS}},
        }
    ),
    "Pf2eTools": json.dumps({"item": [{"name": "Eel Spit", "level": 4, "traits": TRAITS, "entries": [TOOLS]}]}),
    "Pf2eTools, cut from a list": json.dumps({"name": "Eel Spit", "level": 4, "traits": TRAITS, **TOOLS}) + ",",
}
CREATURE = f"""FEN EEL CREATURE –1
SMALL ANIMAL
AC 15; Fort +5, Ref +8, Will +2
Reek (aura, disease) 10 feet. Anyone near must attempt a DC 12 Will save.
Melee [one-action] jaws +7 (finesse), Damage 1d4 piercing plus Grab
Eel Spit (poison, virulent) {STATS}
Thrash [two-actions] The eel leaves its prey stunned 1 (1 round).
"""


def read(text):
    blocks = stat_blocks.read(text)
    for block in blocks:
        SYSTEM.codec.read({"type": "disease", "name": "Unnamed", "dc": 10, **block.fields})
    return blocks


def one(text):
    (block,) = read(text)
    return block


def last_stage(*phrases):
    """The last of some stages, without its empty fields, and all of the notes."""
    stages = "; ".join(f"Stage {number} {phrase}" for number, phrase in enumerate(phrases, 1))
    block = one(f"Fen Ague (disease) Level 2; Saving Throw DC 15 Fortitude; {stages}")
    return {name: value for name, value in block.fields["stages"][-1].items() if value}, " ".join(block.notes)


# Forms


def test_a_clean_block_is_read_whole_with_no_notes():
    block = one(RUNNING)
    empty = {"effects": "", "conditions": [], "damage": [], "fatal": False, "silent": False}
    assert block.notes == ()
    assert block.fields == {
        "name": "Eel Spit",
        "kind": "poison",
        "level": 4,
        "traits": ["virulent"],
        "save": "fortitude",
        "dc": 21,
        "onset": "1d4 rounds",
        "max_duration": "6 minutes",
        "stages": [
            empty | {"silent": True, "duration": "1 round"},
            empty | {"damage": ["2d6 poison"], "conditions": ["enfeebled 2", "off-guard"], "duration": "1 minute"},
            empty | {"fatal": True},
        ],
    }


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_the_same(form):
    assert one(FORMS[form]) == one(RUNNING)


@pytest.mark.parametrize("width", range(20, 90, 3))
def test_where_lines_wrap_changes_nothing(width):
    text = RUNNING.replace("dead", "as stage 2, and regains half as many Hit Points (1 day). Eels are immune.")
    assert one(textwrap.fill(text, width)) == one(text)


def test_brackets_at_the_very_end_do_not_begin_another_block():
    assert one(RUNNING.replace("3 dead", "3\ndead (undefined)")) == one(RUNNING)


@pytest.mark.parametrize("gap", ["\n", "\n\n", ". "])
def test_several_blocks_keep_to_themselves(gap):
    second = "Moth Hex (curse) It itches. Saving Throw Will DC 30; Stage 1 dazzled (1 day)"
    assert read(gap.join([RUNNING, second, RUNNING])) == [one(RUNNING), one(second), one(RUNNING)]


@pytest.mark.parametrize(
    "text",
    [CREATURE, json.dumps({"name": "Fen Eel", "level": -1, "bot": [{"name": "Eel Spit", "traits": TRAITS, **TOOLS}]})],
)
def test_a_creature_gives_its_venom_its_level_and_nothing_else(text):
    block = one(text)
    assert block.fields == one(RUNNING).fields | {"level": -1}
    assert block.notes == ("The level, -1, is taken from “Fen Eel”.",)


def test_a_name_that_may_be_another_abilitys_is_noted():
    assert "name is a guess" in one(CREATURE.replace("Eel Spit (poison, virulent)", "Eel Spit It stings.")).notes[0]


def test_other_prose_is_the_description_and_a_stage_that_it_mentions_is_no_stage():
    block = one(f"Fen Ague Disease 2\nFew who reach Stage 1 of it\nforget it.\n{STATS}\nEels are immune.")
    assert block.fields["description"] == "Few who reach Stage 1 of it forget it.\n\nEels are immune."
    assert len(block.fields["stages"]) == 3


def test_a_curse_with_an_effect_is_one_stage_of_text():
    block = one("Moth Hex Curse 5\nSaving Throw DC 20 Will; Effect You are dazzled near lamps.")
    assert [(s["effects"], s["conditions"]) for s in block.fields["stages"]] == [("You are dazzled near lamps.", [])]
    assert "no stages" in block.notes[0]


# What is missing


@pytest.mark.parametrize("save", ["Will", "Will against your spell DC", "Will DC 10 + its level", "@Check[will]"])
def test_a_dc_that_is_not_a_number_is_left_out(save):
    block = one(f"Moth Hex (curse) Level 1; Saving Throw {save}; Stage 1 dazzled (1 day)")
    assert (block.fields["save"], block.fields.get("dc")) == ("will", None)
    assert "No DC" in block.notes[0]


def test_a_missing_name_and_level_are_left_out_and_a_guessed_kind_is_noted():
    block = one(FOUNDRY)
    assert not {"name", "level"} & block.fields.keys()
    assert [note.split()[:2] for note in block.notes] == [["No", "name"], ["No", "level"], ["Nothing", "says"]]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("Stage 3", "Stage 4", "numbered 1, 2 and 4"),
        ("DC 21 Fortitude", "DC 21", "taken as Fortitude"),
        ("DC 21 Fortitude", "DC 21 Fortitude or Will", "Check it"),
        ("1d4 rounds", "the next full moon", "left out"),
        ("poison, virulent", "curse, disease", "played as a disease"),
        (", virulent)", ") It is virulent.", "not among the traits"),
        ("dead", "dead\nIt never falls below stage 1.", "rules about its course"),
        ("dead", f"dead\nIt is {'very ' * 900}cold.", "cut short"),
    ],
)
def test_whatever_is_assumed_or_dropped_is_noted(old, new, said):
    (note,) = one(RUNNING.replace(old, new)).notes
    assert said in note


# Stages


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("carrier with no ill effect", {"silent": True}),
        ("carrier", {"silent": True}),
        ("1 poison plus 1d4+1d6 fire damage", {"damage": ["1 poison", "1d4+1d6 fire"]}),
        ("5d6 damage, a grub crawls out", {"damage": ["5d6"], "effects": "A grub crawls out"}),
        ("The victim is slowed 1 and falls prone.", {"conditions": ["slowed 1", "prone"]}),
        ("paralyzed with cramp", {"conditions": ["paralyzed"], "effects": "Paralyzed with cramp"}),
        (
            "a –5-foot penalty to Speed and clumsy 1",
            {"conditions": ["clumsy 1"], "effects": "A –5-foot penalty to Speed"},
        ),
        ("dead, and rises as an eel", {"fatal": True, "effects": "Rises as an eel"}),
        ("the creature dies", {"fatal": True}),
    ],
)
def test_what_is_plainly_given_is_counted_and_only_the_rest_is_effects(phrase, expected):
    assert last_stage(f"{phrase} (1 day)") == (expected | {"duration": "1 day"}, "")


@pytest.mark.parametrize(
    "phrase",
    [
        "2d8 persistent bleed damage every hour",
        "1d6 fire damage each time it speaks",
        "1d6 fire and 1d6 cold damage each round",
        "2d6 mental damage, unless it sings",
        "whenever it runs, it takes 1d6 fire damage and is slowed 1",
        "creatures next to it take 1d6 acid damage and 1d6 fire damage",
        "can't reduce its sickened value below 1",
        "drained increases by 2",
        "blinded and deafened for 1 round",
        "if it is blinded, confused",
        "immune to fatigued and frightened",
        "clumsy 1, enfeebled 1, or stupefied 1",
        "must succeed at a Will save or be stunned 1 and prone",
        "can't be brought back if it dies",
        "the grub hatches and dies",
        "the victim's arm withers and is paralyzed",
        "2d6 cold damage, each round",
        "2d6 cold damage with a basic save",
        "dead unless it is bathed",
        "carrier, but its hair falls out",
        "as stage 7",
        "sickend 2",
    ],
)
def test_what_is_only_mentioned_or_conditional_stays_as_text_with_a_note(phrase):
    stage, notes = last_stage(f"{phrase} (1 day)")
    assert stage == {"effects": phrase[0].upper() + phrase[1:], "duration": "1 day"}
    assert notes == f"Stage 1: “{phrase}” is left as text, for the table to play."


@pytest.mark.parametrize("damage", ["1d6 persistent acid", "@Damage[1d6[persistent,acid]]{1d6 acid}"])
def test_persistent_damage_does_not_hide_a_condition_beside_it(damage):
    stage, _ = last_stage(f"{damage} damage and enfeebled 1 (1 day)")
    assert stage == {"effects": "1d6 persistent acid damage", "conditions": ["enfeebled 1"], "duration": "1 day"}


def test_a_condition_with_no_value_is_1_and_noted():
    stage, notes = last_stage("drained (1 day)")
    assert (stage["conditions"], notes) == (["drained 1"], "Stage 1: “drained” is taken as drained 1.")


@pytest.mark.parametrize(
    ("phrase", "conditions", "damage"),
    [
        ("as stage 1", ["sickened 1"], ["1d6 void"]),
        ("As Stage 1, plus fatigued and 1d4 cold damage", ["sickened 1", "fatigued"], ["1d6 void", "1d4 cold"]),
        ("as stage 1, except sickened 3 and 4d6 void damage", ["sickened 3"], ["4d6 void"]),
    ],
)
def test_as_stage_1_copies_it_with_any_changes(phrase, conditions, damage):
    stage, _ = last_stage("1d6 void damage, sickened 1, and hiccups (1 hour)", f"{phrase} (1 day)")
    assert stage == {"effects": "Hiccups", "conditions": conditions, "damage": damage, "duration": "1 day"}


@pytest.mark.parametrize(
    "ending", ["", " (undefined)", " (permanent)", " (remaining duration)", " (1 day or until it rains)"]
)
def test_a_stage_with_no_duration_is_noted_unless_it_kills(ending):
    stage, notes = last_stage(f"blinded{ending}")
    assert (stage["conditions"], stage.get("duration")) == (["blinded"], None)
    assert "no further save" in notes
    assert "no further save" not in last_stage(f"death{ending}")[1]


@pytest.mark.parametrize(
    ("printed", "played"), [("2 months", "60 days"), ("1d4 months", "30d4 days"), ("1d6×10 minutes", "10d6 minutes")]
)
def test_months_and_multiplied_dice_are_converted_with_a_note(printed, played):
    stage, notes = last_stage(f"fatigued ({printed})")
    assert stage["duration"] == played
    assert f"“{printed}” is taken as {played}" in notes


# Refusals and limits


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "No affliction"),
        ("The play reaches Stage 2 tonight.\nMild | Stage 1\nGrave | Stage 2", "No affliction"),
        (json.dumps(TOOLS)[:-9], "cut short"),
        ('{"a":' * 30_000 + "0" + "}" * 30_000, "nested too deeply"),
        ("x" * 200_001, "200,000 characters"),
        (f"{RUNNING}\n" * 501, "500 stat blocks"),
        ("".join(f"Stage {number} prone; " for number in range(1, 52)), "50 stages"),
    ],
    ids=range(7),
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(Invalid, match=cause):
        stat_blocks.read(text)


PIECES = [
    *"([{<\n -1Aa,",
    "[[",
    "[a](",
    "{@a ",
    "@A[",
    "[[/r ",
    "<a ",
    "A ",
    "A\n",
    "Item 1\n",
    "A (poison) ",
    "prone, ",
]
PIECES += [
    "Stage 1 ",
    "Stage 2 ",
    "Saving Throw ",
    "Onset ",
    "Effect ",
    "(1 day)",
    "1d6 ",
    "as stage 1 ",
    "DC 9 ",
    "; ",
]


@pytest.mark.parametrize("piece", PIECES)
@pytest.mark.parametrize("layout", ["Saving Throw {}; Stage 1 prone", "{}; Stage 1 prone", "; Stage 1 {}"])
def test_the_longest_text_is_read_or_refused_quickly(piece, layout):
    started = time.process_time()
    with suppress(Invalid):
        stat_blocks.read(layout.format(piece * (199_900 // len(piece))))
    assert time.process_time() - started < 3


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=20), st.integers(0, len(RUNNING)))
def test_whatever_is_read_is_a_disease_that_the_rules_accept(pieces, position):
    text = RUNNING[:position] + "".join(pieces) + RUNNING[position:]
    try:
        stat_blocks.read(text)
    except Invalid:
        return
    read(text)
