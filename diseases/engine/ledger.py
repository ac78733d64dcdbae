"""A table by seq that is cheap to copy, so that every checkpoint can keep its own."""

from collections.abc import Mapping

PAGE = 256


class Ledger[T]:
    """Values by seq. A copy shares every page until it writes to it."""

    __slots__ = ("_own", "_pages")

    def __init__(self, pages: Mapping[int, list[T | None]] | None = None) -> None:
        self._pages = dict(pages or {})
        self._own: dict[int, list[T | None]] = {}

    def copy(self) -> Ledger[T]:
        return Ledger(self._pages)

    def get(self, seq: int) -> T | None:
        page = self._pages.get(seq // PAGE)
        return page[seq % PAGE] if page else None

    def put(self, seq: int, value: T) -> None:
        page = self._own.get(seq // PAGE) or self._take(seq // PAGE)
        page[seq % PAGE] = value

    def _take(self, number: int) -> list[T | None]:
        page = self._pages[number] = self._own[number] = list(self._pages.get(number) or [None] * PAGE)
        return page

    def within(self, seqs: range) -> dict[int, T]:
        numbers = range(seqs[0] // PAGE, seqs[-1] // PAGE + 1)
        return {seq: value for number in numbers for seq, value in self._page(number).items() if seq in seqs}

    def unshared(self, other: Ledger[T]) -> list[int]:
        """Every seq whose value may differ between two ledgers of one campaign."""
        seqs: set[int] = set()
        for number in self._pages.keys() | other._pages.keys():
            if self._pages.get(number) is not other._pages.get(number):
                seqs.update(self._page(number), other._page(number))
        return sorted(seqs)

    def _page(self, number: int) -> dict[int, T]:
        values = enumerate(self._pages.get(number, ()), number * PAGE)
        return {seq: value for seq, value in values if value is not None}
