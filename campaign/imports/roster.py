"""Makes characters of the rows of a roster."""

import difflib
import re
from collections.abc import Mapping, Sequence

from msgspec import Struct

from campaign.imports import roster_tables
from campaign.imports.roster_tables import KEPT, LEFT_OUT, Table
from diseases import events
from diseases.engine import naming, validation
from diseases.engine.game import Game
from diseases.engine.town import group_key
from diseases.events import records
from diseases.events.errors import Invalid
from diseases.events.field_specs import FieldSpec, fields_of
from diseases.events.records import Json
from diseases.values import halves
from diseases.values.text import MadeId, listed, slug, split_list

PROBLEMS_SHOWN = 30
SHORTEST_MISSPELT = 5  # A heading with fewer letters resembles too many others.
# What people put in a cell that they mean to be empty, less any marks round it.
_NOTHING = ("", "none", "n/a", "na", "no", "nil", "null", "nothing")
_NONE_OF_IT = ("n", "false", "healthy")  # Unless the cell is free text: a town may have a quarter called N.
_MARKS = " -–—.#?()[]"
_TOTALS = ("total", "totals", "grand-total", "sum", "average")
_YES = ("yes", "y", "true", "1", "x", "✓", "✔")
_NO = ("no", "n", "false", "0")


class Roster(Struct, frozen=True):
    characters: list[events.Character]
    remarks: list[str]  # What was assumed or left out.


class Column(Struct, frozen=True):
    field: FieldSpec
    score: str = ""  # Which one, if the field is a character's scores.

    @property
    def path(self) -> str:
        return f"{self.field.name}.{self.score}" if self.score else self.field.name


def columns(game: Game) -> dict[str, Column]:
    """The columns that a roster may have, by heading: the fields of the form for one character."""
    found: dict[str, Column] = {}
    for field in fields_of(game.system.codec.version_of(events.Character)):
        if field.kind == "scores":
            scores = game.system.score_names(game.state.library.values())
            found |= {slug(score): Column(field, score) for score in scores}
        elif field.name != "before":
            found[slug(field.name)] = Column(field)
    return found


def read(game: Game, text: str) -> Roster:
    """With no GM to ask what the columns hold."""
    table = roster_tables.read(text, columns(game))
    if table.is_guessed and table.width > 1:
        raise Invalid(f"No header row has a Name column. The columns can be: {', '.join(columns(game))}.")
    return from_table(game, table)


def from_table(game: Game, table: Table, chosen: Sequence[str] = ()) -> Roster:
    """All of the rows, or a refusal that lists what is wrong with each. The GM may have `chosen` the columns."""
    known = columns(game)
    meanings = chosen or roster_tables.proposed(table, known)
    _check_meanings(meanings, known)
    if not chosen:
        _check_spelling(table, meanings, known)
    in_order = [known.get(meaning) for meaning in meanings]
    kept = [table.title(column) if meaning == KEPT else "" for column, meaning in enumerate(meanings)]
    characters = []
    first_rows: dict[str, int] = {}
    spellings = {"": ""} | {group_key(one.group): one.group for one in game.state.profiles.values()}
    problems = []
    for number, row in table.rows.items():
        if not any(cell for cell, meaning in zip(row, meanings, strict=False) if meaning != LEFT_OUT):
            continue
        try:
            if not chosen:
                _check_width(table, row)
            character = _character(game, kept, in_order, row, spellings)
            if not isinstance(character.id, MadeId) and first_rows.setdefault(character.id, number) != number:
                raise Invalid(f"id: “{character.id}” is also on row {first_rows[character.id]}.")
            characters.append(character)
        except Invalid as error:
            problems.append(f"Row {number}: {error}")
    if len(problems) > PROBLEMS_SHOWN:
        problems[PROBLEMS_SHOWN:] = [f"…and {len(problems) - PROBLEMS_SHOWN} more rows."]
    if problems:
        raise Invalid(*problems)
    if not characters:
        raise Invalid("There are no characters below the header.")
    return Roster(characters, _remarks(table, meanings))


def _remarks(table: Table, meanings: Sequence[str]) -> list[str]:
    found = [] if table.has_header else ["It seems to have no headings, so its first row is a character too."]
    found += [
        f"{table.title(column)} seems to hold ability scores, where the rules need the bonus to the save."
        for column in range(len(meanings))
        if table.has_ability_scores(column)
    ]
    for fate, said in ((KEPT, "kept as notes for the GM"), (LEFT_OUT, "left out")):
        titles = [table.title(column) for column, one in enumerate(meanings) if one == fate and table.cells(column)]
        if titles:
            found.append(f"These columns are {said}: {listed(titles)}.")
    return found


def _check_meanings(meanings: Sequence[str], known: Mapping[str, Column]) -> None:
    if "name" not in meanings:
        raise Invalid("Say which column has the names.")
    for meaning in known:
        if meanings.count(meaning) > 1:
            raise Invalid(f"Two columns are both “{meaning}”. Remove one.")


def _check_spelling(table: Table, meanings: Sequence[str], known: Mapping[str, Column]) -> None:
    missing = [heading for heading in known if heading not in meanings]
    for cell, meaning in zip(table.header, meanings, strict=True):
        if meaning != KEPT or len(cell) < SHORTEST_MISSPELT or roster_tables.heading(cell) in known:
            continue
        if close := difflib.get_close_matches(roster_tables.heading(cell), missing, n=1, cutoff=0.8):
            raise Invalid(f"There is no column “{cell}”. Did you mean “{close[0]}”?")


# One row


def _check_width(table: Table, row: Sequence[str]) -> None:
    """A cell just past the end may have been pushed there, and its neighbours with it. One further out is a stray."""
    if len(row) > table.width and row[table.width]:
        raise Invalid("it has more cells than the header. Put quotes round a cell with a separator in it.")


def _character(
    game: Game, kept: Sequence[str], in_order: Sequence[Column | None], row: Sequence[str], spellings: dict[str, str]
) -> events.Character:
    """A group keeps the first of its `spellings`, to which a new one is added."""
    fields: Json = {}
    for column, cell in zip(in_order, row, strict=False):
        if column is None or _means_nothing(column, cell):
            continue
        if column.score:
            fields.setdefault(column.field.name, {})[column.score] = _number(column, cell)
        else:
            fields[column.field.name] = _value(game, column, cell)
    if group := fields.get("group"):
        fields["group"] = spellings.setdefault(group_key(group), group)
    others = [f"{title}: {cell}" for title, cell in zip(kept, row, strict=False) if title and cell]
    if others:
        fields["notes"] = "\n".join(filter(None, [fields.get("notes"), *others]))
    character = records.read(game.system.codec.version_of(events.Character), fields)
    if character.id.rstrip("-0123456789") in _TOTALS or character.name.startswith("```"):
        raise Invalid(f"“{character.name}” does not look like a character. Remove the row, or add them by hand.")
    validation.check_before(game, naming.with_id(game, character))
    return character


def _means_nothing(column: Column, cell: str) -> bool:
    if column.field.kind in ("list", "diseases", "choices") and cell == "0":
        return True
    word = cell.lower().strip(_MARKS)
    if column.field.name == "name":
        return not cell
    return word in _NOTHING or (word in _NONE_OF_IT and column.field.name not in ("group", "notes", "id"))


def _value(game: Game, column: Column, cell: str) -> object:
    match column.field.kind:
        case "flag":
            if cell.lower() not in (*_YES, *_NO):
                raise Invalid(f"{column.path}: “{cell:.40}” is not yes or no.")
            return cell.lower() in _YES
        case "diseases":
            by_name = {slug(one.name): one.id for one in game.state.library.values()}
            return [by_name.get(slug(name), slug(name)) for name in split_list(cell)]
        case "list" | "choices":
            return split_list(cell)
        case "choice":
            return next((one.value for one in column.field.options if one.label.lower() == cell.lower()), cell)
        case "number" | "half":
            return _number(column, cell)
    return cell


def _number(column: Column, cell: str) -> str:
    if re.fullmatch(r"[+-]?[0-9]{1,3}[.,][0-9]{3}", cell):
        raise Invalid(f"{column.path}: “{cell}” could be thousands or a decimal. Write it without the separator.")
    try:
        is_scientific = re.fullmatch(r"[+-]?[0-9.]+[Ee][+-]?[0-9]{1,2}", cell)
        return str(halves.parse(float(cell) if is_scientific else cell))
    except ValueError as error:
        raise Invalid(f"{column.path}: {error}.") from None
