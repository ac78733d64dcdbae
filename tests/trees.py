"""A copy of the source tree, which a test may change and then run."""

import shutil
import subprocess
import sys
from pathlib import Path

from tests.servers import Server

ROOT = Path(__file__).parent.parent


class Tree:
    def __init__(self, folder):
        self.folder = folder
        for name in ("campaign", "diseases", "templates", "static"):
            shutil.copytree(ROOT / name, folder / name)
        shutil.copy(ROOT / "manage.py", folder)
        self._check_imports()

    def _check_imports(self):
        """A script beside manage.py must find the copy before the installed packages."""
        probe = self.folder / "probe.py"
        probe.write_text("import campaign, diseases; print(campaign.__file__); print(diseases.__file__)")
        found = subprocess.check_output([sys.executable, probe], cwd=ROOT, text=True).splitlines()
        probe.unlink()
        assert [Path(file).parents[1] for file in found] == [self.folder.resolve()] * 2

    def add(self, file, to):
        assert not (self.folder / to / file.name).exists()
        shutil.copy(file, self.folder / to)

    def replace(self, path, old, new):
        file = self.folder / path
        text = file.read_text("utf-8")
        assert text.count(old) == 1, f"{path} has {old!r} {text.count(old)} times, and this patch needs it once"
        file.write_text(text.replace(old, new), "utf-8")
        # Python trusts compiled code whose source has the same size and was written in the same second.
        shutil.rmtree(file.parent / "__pycache__", ignore_errors=True)

    def server(self, data):
        return Server(data, command=[sys.executable, str(self.folder / "manage.py")])
