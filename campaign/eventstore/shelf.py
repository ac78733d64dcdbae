"""Decides which replayed campaigns stay in memory."""

import threading
import time
from collections import OrderedDict

from msgspec import Struct

MEGABYTE = 2**20
BUDGET = 500 * MEGABYTE
# A table that is being played at may overdraw the budget, or two large ones would push each other out at every click.
LIMIT = 4000 * MEGABYTE
IN_USE = 15 * 60  # Seconds.


class _Kept[T](Struct):
    value: T
    weight: int
    used: float


class Shelf[T]:
    def __init__(self) -> None:
        self.weight = 0
        self._kept: OrderedDict[str, _Kept[T]] = OrderedDict()  # The longest unused first.
        self._lock = threading.Lock()

    def __contains__(self, key: str) -> bool:
        return key in self._kept

    def get(self, key: str) -> T | None:
        with self._lock:
            kept = self._kept.get(key)
            if kept is None:
                return None
            kept.used = time.monotonic()
            self._kept.move_to_end(key)
            return kept.value

    def put(self, key: str, value: T, weight: int) -> None:
        """It stays, whatever it weighs."""
        with self._lock:
            self._drop(key)
            self._kept[key] = _Kept(value, weight, time.monotonic())
            self.weight += weight
            while self.weight > BUDGET and (oldest := next(iter(self._kept))) != key:
                if self.weight <= LIMIT and time.monotonic() - self._kept[oldest].used < IN_USE:
                    break
                self._drop(oldest)

    def forget(self, key: str) -> None:
        with self._lock:
            self._drop(key)

    def _drop(self, key: str) -> None:
        if kept := self._kept.pop(key, None):
            self.weight -= kept.weight
