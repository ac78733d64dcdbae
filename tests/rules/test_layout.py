import ast
import re
from pathlib import Path

from diseases.systems import SYSTEMS

ROOT = Path(__file__).parents[2]


def imports(file):
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_the_rules_import_no_framework_clock_or_source_of_chance():
    banned = ("campaign", "django", "channels", "ninja", "time", "datetime", "secrets", "os", "random")
    used = {name for file in (ROOT / "diseases").rglob("*.py") for name in imports(file)}
    # The type of the dice that a caller hands in.
    assert {name for name in used if name.partition(".")[0] in banned} == {"random.Random"}


def test_nothing_outside_a_systems_own_files_asks_which_one_is_in_play():
    names = "|".join(SYSTEMS)
    mention = re.compile(rf"""["']({names})["']|systems[./]({names})""")
    files = [file for folder in ("campaign", "diseases", "templates", "static") for file in (ROOT / folder).rglob("*")]
    shared = [file for file in files if file.suffix in (".py", ".html", ".js") and file.parent.name != "systems"]
    assert len(shared) > 50
    assert [file.name for file in shared if mention.search(file.read_text())] == []
