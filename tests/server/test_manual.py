"""The manual's examples are run, and its links followed."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S)


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not on PATH")
def test_the_api_example_prints_what_its_comments_say(server):
    script = "".join(examples("api.md", "sh"))
    env = os.environ | {"URL": server.url, "TOKEN": server.api.token, "NO_PROXY": "127.0.0.1", "PYTHONUTF8": "1"}
    done = subprocess.run(["bash", "-eo", "pipefail", "-c", script], env=env, text=True, capture_output=True)
    assert (done.stderr, done.stdout.splitlines()) == ("", re.findall("^# (.*)", script, re.M))


def test_the_example_roster_and_disease_file_import(server, campaign):
    for language, page in (("csv", "roster"), ("toml", "library/import")):
        (file,) = examples("running-a-game.md", language)
        server.gm.submit(f"{campaign.pages}/{page}", {"file": file.encode()}, confirm=1)
    assert campaign.sheet("bram-the-smith")["immune"] == ["spore-fever"]
    assert campaign.get("/diseases")[-1]["name"] == "Grave Itch"


def test_every_link_in_the_manual_leads_somewhere():
    pages = [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]
    links = [page.parent / link for page in pages for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text())]
    assert len(links) > 15
    assert [link for link in links if not link.exists()] == []
