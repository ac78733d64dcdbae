"""Rosters and disease files, as people really save them."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from diseases.events import disease_files
from diseases.systems import SYSTEMS

ROSTER = "Name,Group,Auto roll,ST,Immune\nRenée,Mill,yes,1.5,Cold\nBram,,no,-1,\n"


def upload(gm, campaign, page, content, **form):
    data = content if isinstance(content, bytes) else content.encode()
    return gm.submit(f"{campaign.pages}/{page}", file=SimpleUploadedFile("file", data), **form)


@pytest.mark.parametrize(
    "file",
    [
        ROSTER,
        ROSTER.encode("utf-8-sig"),
        ROSTER.encode("cp1252"),
        ROSTER.replace(",", "\t").encode("utf-16"),
        "sep=;\r\n" + ROSTER.replace(",", ";").replace("1.5", "1,5").replace("\n", "\r\n"),
        "The village, by name\n\n" + ROSTER.replace("\nBram", "\n,,,,\nBram") + "\n\n",
        ' NAME , group,AUTO_ROLL,st,immune,Notes\n"Renée", Mill ,TRUE,1½,cold,"tall, loud"\nBram,,FALSE,−1\n',
    ],
    ids=["clean", "bom", "windows", "utf-16 tabs", "semicolons", "title and empty rows", "typed by hand"],
)
def test_a_roster_reads_the_same_however_it_was_saved(api, gm, file):
    campaign = api.campaign("wounds")
    assert upload(gm, campaign, "roster", file, confirm=1).status_code == 204
    read = [(c["name"], c["group"], c["auto_roll"], c["scores"], c["immune"]) for c in campaign.state()["characters"]]
    assert read == [("Renée", "Mill", True, {"st": 1.5}, ["cold"]), ("Bram", "", False, {"st": -1}, [])]


@pytest.mark.parametrize(
    ("file", "causes"),
    [
        (
            "Name,Resilience,Id\nAnn,x,\nBo,1,bo\nValen,2,valen\nBo,3,bo\n",
            ["Row 2: scores.resilience", "Row 4:", "Row 5: id: “bo” is also on row 3"],
        ),
        ("Name,Resilence\nAnn,1\n", ["Did you mean “resilience”"]),
        ("Name,Resilience\nAnn,1\nTotal,1\n", ["Row 3: “Total” does not look like a character"]),
        ('Name,Resilience\n"Al,1\nBo,2\n', ["Row 2: a quote is opened and never closed"]),
        ("Name,Resilience\nAnn,1\n\nName,Group,Resilience\nBo,3,2", ["Rows 1 and 4 head different tables"]),
        ("Ann,1\nBo,2\n", ["No header row has a Name column"]),
        ("Name,Resilience\nSmith, John,2\n", ["Row 2: it has more cells"]),
        (b"PK\x03\x04\x00\x00\x14\x00\x08", ["not a text file"]),
    ],
)
def test_a_bad_roster_adds_nobody_and_names_each_row(campaign, gm, file, causes):
    reply = upload(gm, campaign, "roster", file, confirm=1)
    assert (reply.status_code, len(campaign.state()["characters"])) == (422, 2)
    assert [cause for cause in causes if cause not in reply.text] == []


def test_a_roster_is_previewed_first_and_then_undone_as_one(campaign, gm):
    assert "Add 2 characters" in upload(gm, campaign, "roster", "name\nAnn\nBo").text
    assert len(campaign.state()["characters"]) == 2
    upload(gm, campaign, "roster", "name\nAnn\nBo", confirm=1)
    campaign.post("undo", event=campaign.state()["seq"], whole_action=True)
    assert len(campaign.state()["characters"]) == 2


def test_a_disease_file_may_be_in_any_script_and_its_keywords_in_any_case(api, gm):
    campaign = api.campaign("wounds")
    file = gm.get(f"{campaign.pages}/library/export?id=cold").text.replace("Cold", "簇彩撑堤").replace("high", "Mild")
    upload(gm, campaign, "library/import", file, confirm=1)
    assert {"name": "簇彩撑堤", "infectiousness": "mild"}.items() <= campaign.get("/diseases")[-1].items()


def test_every_starter_disease_survives_being_written_to_a_file(rules):
    system = SYSTEMS[rules]
    file = disease_files.write(system.codec, system.starters)
    assert disease_files.read(system.codec, file) == system.starters


def test_an_exported_disease_can_be_edited_and_imported_as_a_new_version(campaign, gm):
    file = gm.get(f"{campaign.pages}/library/export?id=spore-fever").text.replace("\ndc = 12", "\nDC = 18")
    preview = upload(gm, campaign, "library/import", file.replace("\n", "\r\n").encode("utf-8-sig"))
    assert "progression DC from 12 to 18" in preview.text
    upload(gm, campaign, "library/import", file, confirm=1)
    assert campaign.get("/diseases")[0]["dc"] == 18


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        ('rules = "wounds"\n[[diseases]]\nname = "A"', "this campaign plays “pestilence”"),
        ('[[diseases]]\nname = "A"\nexposure_cd = 1', "Disease 1 (A), exposure_cd: there is no such field"),
        ("[[diseases]]\nname = A", "line 2"),
        (
            '[[diseases]]\nname = "A"\nexposure_dc = true\npoints = 1\ndc = 9\n[[diseases.stages]]\nfrom = 1',
            "exposure_dc: this cannot be true or false",
        ),
        ('name = "A"', "[[diseases]]"),
    ],
)
def test_a_bad_disease_file_is_refused_with_its_cause(campaign, gm, file, cause):
    assert cause in upload(gm, campaign, "library/import", file).text


@pytest.mark.parametrize(
    "nothing", ["None", "-", "0", "n/a", "no", "N/A", "—", "(none)", "None.", "--", "#N/A", "FALSE", "?"]
)
def test_a_cell_that_means_nothing_is_no_malady_immunity_or_score(campaign, gm, nothing):
    upload(gm, campaign, "roster", f"Name,Maladies,Immune,Resilience\nAnn,{nothing},{nothing},{nothing}", confirm=1)
    ann = campaign.sheet("ann")
    assert (ann["maladies"], ann["immune"], ann["scores"].get("resilience", 0)) == ([], [], 0)


def test_a_short_heading_that_resembles_a_score_becomes_a_note(api, gm):
    campaign = api.campaign("wounds")
    upload(gm, campaign, "roster", "Name,STR\nAnn,14", confirm=1)
    assert (campaign.sheet("ann")["notes"], campaign.sheet("ann")["scores"]) == ("STR: 14", {})


def test_fort_is_fortitude_and_a_group_has_one_spelling(api, gm):
    campaign = api.campaign("staged").add("Cy", group="The Docks")
    upload(gm, campaign, "roster", "Name,Fort,Group\nAnn,3,Fen End\nBo,1,fen end\nDi,2,the docks", confirm=1)
    read = [(one["group"], one["scores"]) for one in campaign.state()["characters"][1:]]
    assert read == [("Fen End", {"fortitude": 3}), ("Fen End", {"fortitude": 1}), ("The Docks", {"fortitude": 2})]


def test_a_note_holds_no_formula_for_a_spreadsheet_that_splits_on_semicolons(campaign, gm):
    campaign.post("note", text="luck;=1+1;")
    assert "luck;'=1+1;" in b"".join(gm.get(f"{campaign.pages}/history.csv")).decode()


@pytest.mark.parametrize(
    "file", ["NPC,Age\nAnn,3\nBo,4", "Player Name,Party Member Name\nSam,Ann\nJo,Bo", "Nome\nAnn\nBo", "\nAnn\nBo\n"]
)
def test_the_names_are_found_under_other_headings_or_none(api, file):
    campaign = api.campaign()
    read = api.ok("POST", f"{campaign.path}/characters/read", {"text": file})
    assert [one["name"] for one in read["items"]] == ["Ann", "Bo"]


def test_two_sheets_may_both_number_their_rows_from_one(campaign, gm):
    assert "These columns are left out: ID." in upload(gm, campaign, "roster", "ID,Name\n1,Ann").text
    for name in ("Ann", "Bo"):
        upload(gm, campaign, "roster", f"ID,Name\n1,{name}", confirm=1)
    assert [one["id"] for one in campaign.state()["characters"][2:]] == ["ann", "bo"]


@pytest.mark.parametrize(
    ("choice", "names"),
    [({}, {"Spore Fever", "Mould"}), ({"choice-spore-fever": "replace"}, {"Mould"})],
    ids=["added by default", "replacing if chosen"],
)
def test_a_renamed_export_replaces_its_original_only_if_the_gm_says_so(campaign, gm, choice, names):
    file = gm.get(f"{campaign.pages}/library/export?id=spore-fever").text.replace("Spore Fever", "Mould")
    assert "How it differs from Spore Fever" in upload(gm, campaign, "library/import", file).text
    upload(gm, campaign, "library/import", file, confirm=1, **choice)
    assert {one["name"] for one in campaign.get("/diseases")} & {"Spore Fever", "Mould"} == names


def test_a_stray_cell_beyond_the_columns_is_left_out_and_said_to_be(campaign):
    read = campaign.api.ok("POST", f"{campaign.path}/characters/read", {"text": "Name,Resilience\nAnn,1,,ask Tom\n"})
    assert (read["items"][0]["scores"], read["notes"]) == ({"resilience": 1}, ["These columns are left out: Column 4."])


def test_the_gm_can_say_what_a_cell_just_past_the_header_is(campaign, gm):
    upload(gm, campaign, "roster", "Name,Resilience\nAnn,1,Mill\n", confirm=1, column=["name", "resilience", "group"])
    assert campaign.sheet("ann")["group"] == "Mill"


def read_roster(campaign, text):
    return campaign.api.ok("POST", f"{campaign.path}/characters/read", {"text": text})


def test_an_ability_score_is_not_taken_for_the_bonus_to_its_save(api):
    read = read_roster(api.campaign("dnd5e"), "Name,Constitution,Wisdom,Con Save\nThorin,17,12,+6")
    assert read["items"][0]["scores"] == {"constitution": 6}
    assert "Wisdom seems to hold ability scores" in " ".join(read["notes"])


@pytest.mark.parametrize(
    ("file", "names"),
    [
        ("Ann\nOld Tom, the ferryman\nBo", ["Ann", "Old Tom, the ferryman", "Bo"]),
        ("Names,Groups\nAnn,Mill\n,,,,last updated in March", ["Ann"]),
        ("| Name | Group |\n|---|:--|\n| Ann | Mill |", ["Ann"]),
        ("Hero,Class,Pet Name\nAnn,Bard,Rex", ["Ann"]),
    ],
)
def test_a_list_is_read_as_its_writer_meant_it(campaign, file, names):
    assert [one["name"] for one in read_roster(campaign, file)["items"]] == names


@pytest.mark.parametrize("file", ["Ann,NPC,Mill\nBo,PC,Mill", "The village\n\nAnn;Mill;Miller\nBo;Ford;Smith"])
def test_a_table_with_no_headings_keeps_its_first_row_and_not_its_title(campaign, gm, file):
    assert re.findall('scope="row">([^<]*)', upload(gm, campaign, "roster", file).text) == ["Ann", "Bo"]


def test_an_entry_replaces_the_disease_that_has_its_name_and_a_renamed_copy_is_new(campaign, gm):
    export = gm.get(f"{campaign.pages}/library/export?id=spore-fever").text
    copy = export.replace("Spore Fever", "Mould")
    upload(gm, campaign, "library/import", copy + export.partition("\n")[2], confirm=1)
    assert {"Spore Fever", "Mould"} <= {one["name"] for one in campaign.get("/diseases")}
    assert "already has everything" in upload(gm, campaign, "library/import", copy).text
    assert "Replace Mould" in upload(gm, campaign, "library/import", copy.replace("\ndc = 12", "\ndc = 13")).text


def test_a_disease_file_that_is_not_unicode_is_read_in_the_alphabet_that_the_gm_chooses(campaign, gm):
    file = '[[diseases]]\nname = "Чума"\nexposure_dc = 9\npoints = 1\ndc = 9\n[[diseases.stages]]\nfrom = 1'
    assert "Alphabet" in upload(gm, campaign, "library/import", file.encode("cp1251")).text
    upload(gm, campaign, "library/import", file.encode("cp1251"), confirm=1, encoding="cp1251")
    assert campaign.get("/diseases")[-1]["name"] == "Чума"


def test_a_group_may_be_called_n_and_a_note_may_say_healthy(campaign):
    (ann,) = read_roster(campaign, "Name,Group,Notes,Maladies\nAnn,N,Healthy,N")["items"]
    assert (ann["group"], ann["notes"], ann["maladies"]) == ("N", "Healthy", [])
