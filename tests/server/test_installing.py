"""The first minutes with a checkout, and the messages that say what to type."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from campaign.web import links
from tests.servers import MANAGE, Server

ROOT = Path(__file__).parents[2]


@pytest.fixture
def old_python(tmp_path):
    script = tmp_path / "python3.14"
    script.write_text(f'#!/bin/sh\nexec {sys.executable} -c "import sys; sys.version_info = (3, 14); $2"\n')
    script.chmod(0o755)
    return script


def make_environment(folder, python):
    command = ["make", "-f", ROOT / "Makefile", ".venv/usable", f"PYTHON={python}"]
    return subprocess.run(command, cwd=folder, text=True, capture_output=True)


@pytest.mark.skipif(not shutil.which("make"), reason="make is not on PATH")
def test_an_old_python_is_named_and_the_environment_that_it_left_is_made_again(tmp_path, old_python):
    (tmp_path / ".venv/bin").mkdir(parents=True)
    shutil.copy(old_python, tmp_path / ".venv/bin/python")
    (tmp_path / ".venv/usable").touch()
    os.utime(tmp_path / ".venv/usable", (0, 0))  # As an earlier release left it.
    assert "needs Python 3.15 or later" in make_environment(tmp_path, old_python).stderr
    assert make_environment(tmp_path, sys.executable).returncode == 0
    assert (tmp_path / ".venv/bin/pip").exists()


@pytest.mark.parametrize(
    ("started_as", "advice"),
    [
        (".venv/bin/plaguebook", ".venv/bin/plaguebook link"),
        ("manage.py", "python manage.py link"),
        ("/home/ada/.local/bin/plaguebook", "plaguebook link"),
    ],
)
def test_a_message_names_the_command_as_the_host_can_type_it(monkeypatch, started_as, advice):
    monkeypatch.setattr(sys, "argv", [started_as])
    assert links.command("link") == advice


@pytest.mark.parametrize(
    ("setting", "value", "package"),
    [("database_url", "postgresql:///none", "psycopg_pool"), ("redis_url", "unix:///none", "channels_redis")],
)
def test_a_missing_package_for_scaling_out_is_named_in_a_line(tmp_path, setting, value, package):
    without = f"import sys; sys.modules['{package}'] = None; from campaign.cli import main; main()"
    server = Server(tmp_path, command=[sys.executable, "-c", without], **{setting: value})
    (said,) = server.run("token", "Ada", check=False).stderr.splitlines()
    assert 'pip install ".[scale]"' in said


def test_no_file_is_read_in_the_machines_own_encoding_which_on_windows_is_not_utf_8(tmp_path):
    strict = [sys.executable, "-X", "warn_default_encoding", "-W", "always::EncodingWarning", MANAGE[1]]
    warnings = Server(tmp_path, command=strict).run("demo").stderr
    assert [line for line in warnings.splitlines() if line.startswith(f"{ROOT}{os.sep}") and ".venv" not in line] == []
