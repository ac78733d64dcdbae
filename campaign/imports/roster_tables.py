"""Finds the table in a CSV file as spreadsheets really save it, and proposes what each column holds."""

import csv
import io
import re
from collections.abc import Collection
from statistics import median_high

from msgspec import Struct

from diseases.events.errors import Invalid
from diseases.values.fields import MOST_CHARACTERS
from diseases.values.text import slug

SEPARATORS = ",;\t|"
ROWS_SEARCHED = 50  # For the header.
MOST_COLUMNS = 200
# What a column can be besides one of a character's fields.
KEPT = "+"  # In the GM's notes, under its heading.
LEFT_OUT = "-"

_ALIASES = {
    "auto": "auto-roll",
    "autoroll": "auto-roll",
    "fort": "fortitude",
    "names": "name",
    "groups": "group",
    "quarter": "group",
}
_ABILITIES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
_LOWEST_ABILITY_SCORE = 8  # Of those that heroes have. Few bonuses to a save are so high.
_KINDS = ("npc", "pc")  # Headings of a column of names, but also what a column may say of each person.
_NAMES = ("name", "character", "character-name", "hero", *_KINDS, "nom", "nome", "nombre", "naam", "namn", "navn")
_END = "end of file"  # A row put after the last, which an unclosed quote would swallow.


class Table(Struct, frozen=True):
    header: list[str]  # All empty, if the file has none.
    rows: dict[int, list[str]]  # By their number in the file.
    is_guessed: bool  # Whether no heading says which column has the names.
    width: int  # Of the first row. The header is padded to take in any cells beyond it.

    @property
    def has_header(self) -> bool:
        return any(self.header)

    def cells(self, column: int) -> list[str]:
        return [row[column] for row in self.rows.values() if column < len(row) and row[column]]

    def has_ability_scores(self, column: int) -> bool:
        """Such as a Constitution of 17, where the rules want the bonus to its save."""
        cells = self.cells(column)
        is_bare = slug(self.title(column)) in _ABILITIES and bool(cells) and _is_numbers(cells)
        return is_bare and median_high(map(float, cells)) >= _LOWEST_ABILITY_SCORE

    def title(self, column: int) -> str:
        return self.header[column] or f"Column {column + 1}"


def heading(cell: str) -> str:
    plain = slug(cell) if cell else ""
    if save := re.fullmatch("(.{3,}?)-(save|saving-throw)", plain):
        plain = next((ability for ability in _ABILITIES if ability.startswith(save[1])), save[1])
    return _ALIASES.get(plain, plain)


def read(text: str, known: Collection[str], *, has_header: bool | None = None) -> Table:
    """`has_header` says what the first row is, in a file where that has to be guessed."""
    readings = [_rows(text, separator) for separator in SEPARATORS]
    found = _with_name_heading(readings, known)
    rows, start = found or _widest(readings)
    if rows.pop() != [_END]:
        raise Invalid(f"Row {len(rows) + 1}: a quote is opened and never closed.")
    if start >= len(rows):
        raise Invalid("There are no characters in this file.")
    if has_header is None:
        has_header = any(heading(cell) in known for cell in rows[start])
    header = rows[start] if found or has_header else [""] * len(rows[start])
    skipped = start + any(header)
    body = {number: row for number, row in enumerate(rows[skipped:], skipped + 1) if _has_words(row) and row != header}
    if found:
        _check_one_table(rows, start, known)
    if len(body) > MOST_CHARACTERS:
        raise Invalid(f"A campaign holds {MOST_CHARACTERS:,} characters at most, and this file has {len(body):,}.")
    width = len(header)
    widest = max((column for row in body.values() for column, cell in enumerate(row, 1) if cell), default=0)
    header = header + [""] * (widest - width)
    if len(header) > MOST_COLUMNS:
        raise Invalid(f"A roster has {MOST_COLUMNS} columns at most, and this file has {len(header):,}.")
    return Table(header, body, is_guessed=not found, width=width)


def _has_words(row: list[str]) -> bool:
    """A ruled line, as in Markdown, has none."""
    return any(cell.strip("-:=") for cell in row)


def _check_one_table(rows: list[list[str]], start: int, known: Collection[str]) -> None:
    for index, row in enumerate(rows):
        if row != rows[start] and "name" in map(str.lower, row) and sum(heading(cell) in known for cell in row) > 1:
            first, second = sorted((index + 1, start + 1))
            raise Invalid(f"Rows {first} and {second} head different tables. Save each as a file of its own.")


def proposed(table: Table, known: Collection[str]) -> list[str]:
    """For each column one of the `known` headings, or else KEPT or LEFT_OUT."""
    meanings = [_meaning(table, column, known) for column in range(len(table.header))]
    names = _name_column(table.header)
    if names is None:
        unclaimed = (column for column, meaning in enumerate(meanings) if meaning not in known)
        names = next((column for column in unclaimed if not _is_numbers(table.cells(column)[-2:])), None)
    if names is not None:
        meanings[names] = "name"
    return meanings


def _meaning(table: Table, column: int, known: Collection[str]) -> str:
    said = heading(table.header[column])
    # Row numbers are no ids, since the next sheet starts from 1 again.
    if not said or (said == "id" and _is_numbers(table.cells(column))):
        return LEFT_OUT
    return said if said in known and not table.has_ability_scores(column) else KEPT


def _is_numbers(cells: list[str]) -> bool:
    return all(cell.isdecimal() for cell in cells)


def _name_column(row: list[str]) -> int | None:
    headings = list(map(heading, row))
    likely = [*_NAMES, *(one for one in headings if one.endswith("-name") and one not in ("player-name", "pet-name"))]
    return next((headings.index(one) for one in likely if one in headings), None)


def _with_name_heading(readings: list[list[list[str]]], known: Collection[str]) -> tuple[list[list[str]], int] | None:
    """The header is the row, and the separator the one, that gives the most known headings, a name among them."""
    best = None
    best_score = (0, False)
    for rows in readings:
        for index, row in enumerate(rows[:ROWS_SEARCHED]):
            names = _name_column(row)
            if names is None or _says_kinds(rows[:ROWS_SEARCHED], row, names):
                continue
            # A title such as "The village, by name" gives way to a heading that is plainly one.
            score = (len({"name", *map(heading, row)}.intersection(known)), heading(row[names]) in _NAMES)
            if score > best_score:
                best, best_score = (rows, index), score
    return best


def _says_kinds(rows: list[list[str]], row: list[str], column: int) -> bool:
    others = (other[column] for other in rows if other != row and column < len(other))
    return row[column].lower() in _KINDS and any(cell.lower() in _KINDS for cell in others)


def _widest(readings: list[list[list[str]]]) -> tuple[list[list[str]], int]:
    """The reading whose usual row has the most cells, and where its table starts below any title.

    Between equals, that which cuts least: a comma in one name of a list is no separator.
    """
    rows = max(readings, key=lambda rows: (_usual_width(rows), -max(map(len, rows))))
    cells = min(2, _usual_width(rows))
    return rows, next(index for index, row in enumerate(rows) if _filled(row) >= cells)


def _usual_width(rows: list[list[str]]) -> int:
    return median_high([_filled(row) for row in rows[:-1] if any(row)] or [1])


def _filled(row: list[str]) -> int:
    return len(row) - row.count("")


def _rows(text: str, separator: str) -> list[list[str]]:
    reader = csv.reader(io.StringIO(f"{text}\n{_END}"), delimiter=separator, skipinitialspace=True)
    try:
        return [[" ".join(cell.split()) for cell in row] for row in reader]
    except csv.Error as error:
        raise Invalid(f"Row {reader.line_num}: this cannot be read as CSV ({error}).") from None
