"""Diseases as TOML files that a person can edit. The starter diseases are such files."""

import tomllib
from collections.abc import Iterable
from typing import Any

import tomli_w

from diseases.events import Disease, records
from diseases.events.codec import Codec
from diseases.events.errors import Invalid
from diseases.events.records import Json
from diseases.values.fields import MOST_DISEASES
from diseases.values.text import shown_name

PROBLEMS_SHOWN = 20


def write(codec: Codec, diseases: Iterable[Disease]) -> str:
    parts = [tomli_w.dumps({"rules": codec.rules})]
    for disease in diseases:
        table = {name: value for name, value in records.dump(disease).items() if name not in ("type", "before")}
        # Left to itself the library puts short stages on one line each, which is harder to edit.
        stages = table.pop("stages", [])
        parts.append("[[diseases]]\n" + tomli_w.dumps(table))
        parts += ["[[diseases.stages]]\n" + tomli_w.dumps(stage) for stage in stages]
    return "\n".join(parts)


def read(codec: Codec, text: str) -> list[Disease]:
    diseases: list[Disease] = []
    problems = []
    tables = _tables(codec.rules, text)
    ids = [table.get("id") for table in tables]
    for number, table in enumerate(tables, 1):
        if ids.count(table.get("id")) > 1:
            table.pop("id", None)  # One is a renamed copy of another, so each goes by its name.
        try:
            disease = records.read(codec.version_of(Disease), table | {"type": "disease", "before": None})
            _check_ticks(table, records.dump(disease))
            check_distinct(disease, diseases)
            diseases.append(disease)
        except Invalid as error:
            problems += [f"Disease {number} ({table.get('name', 'unnamed')!s:.40}), {one}" for one in error.problems]
    if problems:
        raise Invalid(*problems[:PROBLEMS_SHOWN])
    return diseases


def check_distinct(disease: Disease, earlier: list[Disease]) -> None:
    for other in earlier:
        if shown_name(other.name) == shown_name(disease.name):
            raise Invalid(f"an earlier disease is called “{other.name}” too.")


def _check_ticks(written: object, read: object, place: str = "") -> None:
    """Left to itself the schema would take true for 1."""
    if isinstance(written, dict) and isinstance(read, dict):
        for name, value in written.items():
            _check_ticks(value, read.get(name, value), f"{place} {name}")
    elif isinstance(written, list) and isinstance(read, list):
        for number, (one, other) in enumerate(zip(written, read, strict=False), 1):
            _check_ticks(one, other, f"{place} {number}")
    elif isinstance(written, bool) and not isinstance(read, bool):
        raise Invalid(f"{place.strip()}: this cannot be true or false.")


def _tables(rules: str, text: str) -> list[Json]:
    try:
        file = _lower_keys(tomllib.loads(text))
    except (tomllib.TOMLDecodeError, RecursionError, ValueError) as error:
        raise Invalid(f"This is not a disease file in TOML: {error}.") from None
    written_for = str(file.pop("rules", rules)).strip().lower()
    if written_for != rules:
        raise Invalid(f"These diseases are for “{written_for:.40}”, and this campaign plays “{rules}”.")
    tables = file.pop("diseases", None)
    if not tables or not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise Invalid("Start each disease with a line that says [[diseases]].")
    if file:
        raise Invalid(f"{next(iter(file)):.40}: there is no such field at the top of a disease file.")
    if len(tables) > MOST_DISEASES:
        raise Invalid(f"A file holds {MOST_DISEASES} diseases at most.")
    return tables


def _lower_keys(value: Any) -> Any:
    if isinstance(value, list):
        return [_lower_keys(item) for item in value]
    if not isinstance(value, dict):
        return value
    lowered = {key.lower(): _lower_keys(item) for key, item in value.items()}
    if len(lowered) < len(value):
        raise ValueError("a key is given twice, in different letter case")
    return lowered
