"""Text files that people upload, and text that they paste."""

import ftfy

from diseases.events.errors import Invalid

_NOT_TEXT = "That is not a text file. From a spreadsheet, choose “Save as” and “CSV UTF-8”."
# Those in which Excel saves CSV. Nothing tells them apart reliably in a short file, so the GM chooses.
ENCODINGS = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp932": "Japanese",
    "cp936": "Simplified Chinese",
    "cp949": "Korean",
    "cp950": "Traditional Chinese",
    "mac_roman": "Western European, from a Mac",
}


def encoding(data: bytes, chosen: str | None) -> str:
    """Empty for Unicode, which leaves nothing to choose."""
    return "" if _guessed(data)[1].startswith("utf") else chosen or "cp1252"


def _guessed(data: bytes) -> tuple[str, str]:
    try:
        return ftfy.guess_bytes(data)
    except UnicodeDecodeError:
        raise Invalid(_NOT_TEXT) from None


def text(data: bytes, encoding: str = "") -> str:
    """UTF-8 or UTF-16 or else Western European, unless one of the ENCODINGS is named."""
    decoded = data.decode(encoding, "replace") if encoding in ENCODINGS else _guessed(data)[0]
    if "\0" in decoded:
        raise Invalid(_NOT_TEXT)
    return plain(decoded)


def plain(typed: str) -> str:
    """With one kind of space and of line break."""
    return typed.removeprefix("\ufeff").replace("\N{NO-BREAK SPACE}", " ").replace("\r\n", "\n").replace("\r", "\n")
