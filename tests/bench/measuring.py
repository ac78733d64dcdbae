import statistics
import tempfile
import time
from contextlib import contextmanager

import psutil

from tests.servers import Server


@contextmanager
def fresh_server():
    with tempfile.TemporaryDirectory() as data, Server(data) as server:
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
    met = ratio >= target if faster else ratio <= target
    goal = f"{'at least' if faster else 'at most'} {target}x"
    print(
        f"{what:62}{ours:9.1f} vs {theirs:7.1f} {unit:3}{ratio:6.2f}x  ({goal}{'' if met else ': MISSED'})", flush=True
    )
