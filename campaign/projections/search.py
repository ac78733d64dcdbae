"""Matches what someone types against what is on the screen, which has marks that no keyboard does."""

import re

from diseases.values.text import unaccented

_AS_TYPED = {"’": "'", "‘": "'", "“": '"', "”": '"', "−": "-", "–": "-", "—": "-", "⁄": "/"}
# A word and the number after it are one term, so that "day 3" does not find a 3 on day 5.
_TERM = re.compile(r'"[^"]+"|(?:day|stage) \d+\b|\S+')
_WHOLE_NUMBER = re.compile(r"(?:[#+-]|day |stage )\d+")


class Search:
    """Every term must begin a word or a number.

    "#13", "-3" and "day 3" must be the whole of one, as must words in quotes.
    """

    def __init__(self, typed: str) -> None:
        terms = [term.strip(",;") for term in _TERM.findall(folded(" ".join(typed.split())))]
        self._patterns = [_pattern(term) for term in terms if term]
        # Any match has this in it, and looking for plain text is several times quicker.
        self._longest = max((term.strip('"') for term in terms), key=len, default="")

    def __bool__(self) -> bool:
        return bool(self._patterns)

    def matches(self, text: str) -> bool:
        return self.matches_folded(folded(text))

    def matches_folded(self, text: str) -> bool:
        return self._longest in text and all(pattern.search(text) for pattern in self._patterns)


def folded(text: str) -> str:
    plain = text.lower() if text.isascii() else _as_typed(text)
    return plain.replace("- ", "-").replace("+ ", "+")  # A sum is shown as "14 − 3".


def _as_typed(text: str) -> str:
    plain = unaccented(text.replace("½", " 1/2"))
    for mark, typed in _AS_TYPED.items():  # `str.translate` takes three times as long.
        plain = plain.replace(mark, typed)
    return plain


def _pattern(term: str) -> re.Pattern[str]:
    if len(term) > 2 and term[0] == term[-1] == '"':
        return re.compile(rf"(?<!\w){re.escape(term[1:-1])}(?!\w)")
    if _WHOLE_NUMBER.fullmatch(term):
        return re.compile(rf"{re.escape(term)}(?!\d)")
    if term.isdecimal():
        return re.compile(rf"(?<!day )(?<![\d:]){term}(?!\d*:\d)")  # Every line has a day and a time.
    starts_a_word = term[0].isascii() and term[0].isalpha()
    return re.compile(("(?<![a-z])" if starts_a_word else "") + re.escape(term))
