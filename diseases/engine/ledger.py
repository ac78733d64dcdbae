"""A table by seq that is cheap to copy, so that every checkpoint can keep its own."""

from collections.abc import Mapping

PAGE_BITS = 8


class Ledger[T]:
    """Values by seq. A copy shares every page until it writes to it."""

    __slots__ = ("_own", "_pages")

    def __init__(self, pages: Mapping[int, dict[int, T]] | None = None) -> None:
        self._pages = dict(pages or {})
        self._own: set[int] = set()

    def copy(self) -> Ledger[T]:
        return Ledger(self._pages)

    def get(self, seq: int) -> T | None:
        page = self._pages.get(seq >> PAGE_BITS)
        return page.get(seq) if page else None

    def put(self, seq: int, value: T) -> None:
        number = seq >> PAGE_BITS
        if number not in self._own:
            self._own.add(number)
            self._pages[number] = dict(self._pages.get(number, ()))
        self._pages[number][seq] = value

    def within(self, seqs: range) -> dict[int, T]:
        numbers = range(seqs[0] >> PAGE_BITS, (seqs[-1] >> PAGE_BITS) + 1)
        pages = (self._pages.get(number, {}) for number in numbers)
        return {seq: value for page in pages for seq, value in page.items() if seq in seqs}

    def unshared(self, other: Ledger[T]) -> list[int]:
        """Every seq whose value may differ between two ledgers of one campaign."""
        seqs: set[int] = set()
        for number in self._pages.keys() | other._pages.keys():
            mine = self._pages.get(number, {})
            theirs = other._pages.get(number, {})
            if mine is not theirs:
                seqs.update(mine, theirs)
        return sorted(seqs)
