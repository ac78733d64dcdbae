"""Measures Plaguebook through a real server, beside its peers: `make bench`, or `make bench ARGS="replay pushes"`."""

import os
import platform
import sys

from tests.bench import crowds, everything, features, memory, pushes, replay, scale_out, towns

SECTIONS = {
    "replay": replay.run,
    "memory": memory.run,
    "pushes": pushes.run,
    "crowds": crowds.run,
    "towns": towns.run,
    "features": features.run,
    "scale-out": scale_out.run,
    "everything": everything.run,
}

print(f"Python {platform.python_version()} on {platform.platform()}, {os.cpu_count()} cores")
for name in sys.argv[1:] or SECTIONS:
    print(f"\n## {name}")
    SECTIONS[name]()
