import statistics
import sys
import tempfile
import time
from contextlib import contextmanager

import psutil

from tests.servers import MANAGE, Server

# A server that warms nothing as it starts, so that a replay can be timed.
COLD = [
    sys.executable,
    "-c",
    "import os, django; os.environ['DJANGO_SETTINGS_MODULE'] = 'campaign.settings'; django.setup(); "
    "from campaign import cli; from campaign.live import warm_up; warm_up.start = lambda: None; cli.main()",
]


@contextmanager
def fresh_server(command=MANAGE):
    with tempfile.TemporaryDirectory() as data, Server(data, command=command) as server:
        yield server


def once(work):
    """Milliseconds."""
    start = time.perf_counter()
    result = work()
    elapsed = (time.perf_counter() - start) * 1000
    assert getattr(result, "status_code", 200) < 400, result.text
    return elapsed


def medians(*works, runs=41):
    """Taken in turn, so that a change in the machine's load falls on each alike."""
    return [
        statistics.median(times) for times in zip(*([once(work) for work in works] for _ in range(runs)), strict=True)
    ]


def p95(times):
    return statistics.quantiles(times, n=20)[-1]


def megabytes(server):
    return psutil.Process(server.process.pid).memory_info().rss / 2**20


def compare(what, ours, theirs, target, unit="ms", faster=False):
    """Print a ratio: how many times faster we are, or else how many times as long we take."""
    ratio = theirs / ours if faster else ours / theirs
    goal = ""
    if target:
        met = ratio >= target if faster else ratio <= target
        goal = f"({'at least' if faster else 'at most'} {target}x{'' if met else ': MISSED'})"
    print(f"{what:76}{ours:9.1f} vs {theirs:7.1f} {unit:3}{ratio:6.2f}x  {goal}", flush=True)
