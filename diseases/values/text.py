"""Small jobs on words: ids from names, counts and lists."""

import re
import unicodedata
import zlib
from collections.abc import Sequence
from functools import lru_cache

LONGEST_ID = 100
_ACCENT = re.compile("[\u0300-\u036f]")


class MadeId(str):
    """An id that was made from a name because none was given, and so may be changed to keep it unique."""


def unaccented(text: str) -> str:
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold())))


def slug(name: str) -> str:
    # Narrower than Python's idea of a word, which takes in signs such as ❶ that an id's pattern would refuse.
    kept = (
        c if unicodedata.category(c).startswith(("L", "Mc", "Mn", "Nd")) else " "
        for c in unaccented(name)
        if c not in "'’\ufe0f"
    )
    return "-".join("".join(kept).split())[:LONGEST_ID] or f"{zlib.crc32(name.encode()):x}"


@lru_cache(10_000)  # The table reads every name to find namesakes.
def shown_name(name: str) -> str:
    """Names that differ only in capitals or spaces read as one."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def listed(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def split_list(text: str) -> list[str]:
    """The items of a typed list. Semicolons separate them if there are any, so that an item can have a comma."""
    separator = ";" if ";" in text else ","
    return [item.strip() for item in text.split(separator) if item.strip()]


def label(field: str) -> str:
    """A field's name in words. One as short as "st" or "dc" is an abbreviation."""
    return " ".join(word.upper() if len(word) <= 2 else word for word in field.split("_"))


def upper_first(text: str) -> str:
    return text[:1].upper() + text[1:]


def lower_first(text: str) -> str:
    return text[:1].lower() + text[1:]


def score_label(name: str) -> str:
    return upper_first(label(name))
