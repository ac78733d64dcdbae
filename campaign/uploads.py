"""Text files that people upload."""

import charset_normalizer

from diseases.refusals import Invalid


def text(data: bytes) -> str:
    # The encodings in which editors and spreadsheets save, with a limit so lax that none is thought too odd.
    guess = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if guess is None or "\0" in str(guess):
        raise Invalid("That is not a text file. From a spreadsheet, choose “Save as” and “CSV UTF-8”.")
    return str(guess).removeprefix("\ufeff")
