"""Reads a roster from CSV as spreadsheets really save it."""

import csv
import difflib
import io
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from campaign import forms
from diseases import admission, events, halves
from diseases.fields import MOST_CHARACTERS, slug
from diseases.game import Game
from diseases.refusals import Invalid

SEPARATORS = ",;\t|"
_ALIASES = {"character": "name", "character-name": "name", "auto": "auto-roll", "autoroll": "auto-roll"}
_END = "end of file"  # A row put after the last, which an unclosed quote would swallow.
_TOTALS = ("total", "totals", "grand-total", "sum", "average")
_ANSWERS = dict.fromkeys(("yes", "y", "true", "1", "x"), "true") | dict.fromkeys(("no", "n", "false", "0"), "false")


class Roster(NamedTuple):
    characters: list[events.Character]
    ignored: list[str]  # The headings of columns that mean nothing here.


def columns(game: Game) -> dict[str, forms.Control]:
    """The columns that a roster may have, by heading: the fields of the form for one character."""
    controls = forms.controls(game, game.system.vocabulary.types["character"], {})
    flat = [one for control in controls for one in control.children or [control]]
    return {slug(control.name.rpartition(".")[2]): control for control in flat}


def read(game: Game, text: str) -> Roster:
    """All of the rows, or a refusal that lists what is wrong with each."""
    known = columns(game)
    header, rows = _table(text, known)
    headings = [_heading(cell) for cell in header]
    _check_headings(header, headings, known)
    found: dict[str, tuple[int, events.Character]] = {}
    problems = []
    for number, row in rows:
        try:
            if any(row[len(header) :]):
                raise Invalid("it has more cells than the header. Put quotes round a cell with a separator in it.")
            cells = {known[h].name: _cell(game, known[h], c) for h, c in zip(headings, row, strict=False) if h in known}
            character: Any = forms.event(game.system, "character", cells)
            if character.id in _TOTALS or character.name.startswith("```"):
                raise Invalid(
                    f"“{character.name}” does not look like a character. Remove the row, or add them by hand."
                )
            admission.check_before(game, character)
            if (first := found.setdefault(character.id, (number, character))[0]) != number:
                raise Invalid(f"{character.name} is also on row {first}. Give each their own name, or an id column.")
        except Invalid as error:
            problems.append(f"Row {number}: {error}")
    if problems:
        raise Invalid(*problems[:30], *([f"…and {len(problems) - 30} more rows."] if problems[30:] else []))
    if not found:
        raise Invalid("There are no characters below the header.")
    ignored = [cell for cell, heading in zip(header, headings, strict=True) if cell and heading not in known]
    return Roster([character for _, character in found.values()], ignored)


def _heading(cell: str) -> str:
    heading = slug(cell) if cell else ""
    return _ALIASES.get(heading, heading)


def _table(text: str, known: dict[str, forms.Control]) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The header is the row, and the separator the one, that gives the most known headings, `name` among them."""
    best: tuple[int, int, list[list[str]]] = (0, 0, [])
    for separator in SEPARATORS:
        reader = csv.reader(io.StringIO(f"{text}\n{_END}"), delimiter=separator, skipinitialspace=True)
        try:
            rows = [[" ".join(cell.split()) for cell in row] for row in reader]
        except csv.Error as error:
            raise Invalid(f"Row {reader.line_num}: this cannot be read as CSV ({error}).") from None
        for index, row in enumerate(rows[:50]):
            headings = {_heading(cell) for cell in row}
            if "name" in headings and len(headings & known.keys()) > best[0]:
                best = len(headings & known.keys()), index, rows
    matched, index, rows = best
    if not matched:
        raise Invalid(f"No header row has a Name column. The columns can be: {', '.join(known)}.")
    if rows.pop() != [_END]:
        raise Invalid(f"Row {len(rows) + 1}: a quote is opened and never closed.")
    body = [(number, row) for number, row in enumerate(rows[index + 1 :], index + 2) if any(row) and row != rows[index]]
    if len(body) > MOST_CHARACTERS:
        raise Invalid(f"A campaign holds {MOST_CHARACTERS:,} characters at most, and this file has {len(body):,}.")
    return rows[index], body


def _check_headings(header: Sequence[str], headings: Sequence[str], known: dict[str, forms.Control]) -> None:
    missing = [heading for heading in known if heading not in headings]
    for cell, heading in zip(header, headings, strict=True):
        if heading in known and headings.count(heading) > 1:
            raise Invalid(f"Two columns are both “{heading}”. Remove one.")
        if heading not in known and (close := difflib.get_close_matches(heading, missing, n=1, cutoff=0.8)):
            raise Invalid(f"There is no column “{cell}”. Did you mean “{close[0]}”? Rename or remove it.")


def _cell(game: Game, control: forms.Control, cell: str) -> str | list[str]:
    if not cell:
        return ""
    if control.kind == "flag":
        if cell.lower() not in _ANSWERS:
            raise Invalid(f"{control.name}: “{cell:.40}” is not yes or no.")
        return _ANSWERS[cell.lower()]
    if control.kind == "diseases":
        by_name = {slug(one.name): one.id for one in game.state.library.values()}
        return [by_name.get(slug(name), slug(name)) for name in forms.split_list(cell)]
    if control.kind == "choice":
        return next((value for value, label in control.options if label.lower() == cell.lower()), cell)
    if control.kind in ("number", "half"):
        if re.fullmatch(r"[+-]?[0-9]{1,3}[.,][0-9]{3}", cell):
            raise Invalid(f"{control.name}: “{cell}” could be thousands or a decimal. Write it without the separator.")
        try:
            scientific = re.fullmatch(r"[+-]?[0-9.]+[Ee][+-]?[0-9]{1,2}", cell)
            return str(halves.parse(float(cell) if scientific else cell))
        except ValueError as error:
            raise Invalid(f"{control.name}: {error}.") from None
    return cell
