"""Schemas are built at their first use, which after a restart comes in many threads at once."""

import dataclasses
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from diseases import events
from diseases.events import records
from diseases.events.field_specs import fields_of
from diseases.values.fields import schema

THREADS = 6
USES = {
    "described": lambda cls: "depth" in [field.name for field in fields_of(cls)],
    "read": lambda cls: records.read(cls, {"text": "Rain", "depth": "3"}).depth == 3,
    "made": lambda cls: dataclasses.asdict(cls(text="Rain", depth=3))["depth"] == 3,
}


@pytest.fixture
def eager_switching():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield
    sys.setswitchinterval(usual)


@pytest.mark.parametrize("use", USES)
def test_a_schema_works_for_every_thread_that_is_among_the_first_to_use_it(use, eager_switching):
    together = threading.Barrier(THREADS)

    def work(cls):
        together.wait()
        return USES[use](cls)

    with ThreadPoolExecutor(THREADS) as threads:
        for _ in range(40):

            @schema
            class Flood(events.Note):
                depth: int = 0

            assert all(threads.map(work, [Flood] * THREADS))
