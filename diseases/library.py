"""Diseases as TOML files that a person can edit. The starter diseases are such files."""

import tomllib
from collections.abc import Iterable
from functools import cache
from importlib import resources
from typing import Any

import tomli_w

from diseases import vocabulary
from diseases.admission import MOST_DISEASES
from diseases.events import Disease
from diseases.refusals import Invalid
from diseases.system import AnySystem


@cache
def starters(system: AnySystem) -> list[Disease]:
    return read(system, resources.files("diseases.systems").joinpath(f"{system.name}.toml").read_text("utf-8"))


def write(system: AnySystem, diseases: Iterable[Disease]) -> str:
    tables = [{k: v for k, v in vocabulary.dump(one).items() if k not in ("type", "before")} for one in diseases]
    parts = [tomli_w.dumps({"rules": system.name})]
    for table in tables:
        # Left to itself the library puts short stages on one line each, which is harder to edit.
        stages = table.pop("stages", [])
        parts.append("[[diseases]]\n" + tomli_w.dumps(table))
        parts += ["[[diseases.stages]]\n" + tomli_w.dumps(stage) for stage in stages]
    return "\n".join(parts)


def read(system: AnySystem, text: str) -> list[Disease]:
    try:
        file = _lower_keys(tomllib.loads(text))
    except (tomllib.TOMLDecodeError, RecursionError, ValueError) as error:
        raise Invalid(f"This is not a disease file in TOML: {error}.") from None
    rules, tables = str(file.pop("rules", system.name)).strip().lower(), file.pop("diseases", None)
    if rules != system.name:
        raise Invalid(f"These diseases are for “{rules:.40}”, and this campaign plays “{system.name}”.")
    if not tables or not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise Invalid("Start each disease with a line that says [[diseases]].")
    if file:
        raise Invalid(f"{next(iter(file)):.40}: there is no such field at the top of a disease file.")
    if len(tables) > MOST_DISEASES:
        raise Invalid(f"A file holds {MOST_DISEASES} diseases at most.")
    diseases: dict[str, Any] = {}
    problems = []
    for number, table in enumerate(tables, 1):
        try:
            disease: Any = system.vocabulary.read(table | {"type": "disease", "before": None})
            if diseases.setdefault(disease.id, disease) is not disease:
                raise Invalid(f"an earlier disease has the id “{disease.id}”.")
        except Invalid as error:
            problems += [f"Disease {number} ({table.get('name', 'unnamed')!s:.40}), {one}" for one in error.problems]
    if problems:
        raise Invalid(*problems[:20])
    return list(diseases.values())


def _lower_keys(value: Any) -> Any:
    if isinstance(value, list):
        return [_lower_keys(item) for item in value]
    if not isinstance(value, dict):
        return value
    lowered = {key.lower(): _lower_keys(item) for key, item in value.items()}
    if len(lowered) < len(value):
        raise ValueError("a key is given twice, in different letter case")
    return lowered
