"""Reads a posted form back into the schema that it was drawn from. Validation is left to the schema."""

import re
from collections.abc import Sequence

from django.http import QueryDict

from diseases import events
from diseases.events import records
from diseases.events.field_specs import FieldSpec, fields_of
from diseases.events.records import Json
from diseases.rules.system import System
from diseases.values.halves import MINUS_SIGNS
from diseases.values.text import split_list


def read(cls: type, posted: QueryDict) -> Json:
    """The fields that were filled in, nested as the schema has them."""
    return _fields(fields_of(cls), posted, "")


def record[T](cls: type[T], posted: QueryDict) -> T:
    return records.read(cls, read(cls, posted))


def event(system: System, type_: str, posted: QueryDict) -> events.Event:
    return record(system.codec.types[type_], posted)


def differences(old: object, new: object) -> Json:
    """The fields that a form changed."""
    before = records.dump(old)
    after = records.dump(new)
    # Tick boxes come back in the order of their list, whichever order the record had.
    ticked = [
        spec.name for spec in fields_of(type(new)) if spec.kind in ("characters", "diseases", "choices", "group-names")
    ]
    reordered = [name for name in ticked if set(before.get(name, ())) == set(after.get(name, ()))]
    changed = [name for name in before | after if before.get(name) != after.get(name)]
    return {name: after.get(name) for name in changed if name not in reordered}


def _fields(specs: Sequence[FieldSpec], posted: QueryDict, prefix: str) -> Json:
    values = {spec.name: _value(spec, posted, prefix + spec.name) for spec in specs}
    return {name: value for name, value in values.items() if value}


def _value(spec: FieldSpec, posted: QueryDict, name: str) -> object:
    match spec.kind:
        case "group":
            return _fields(spec.fields, posted, f"{name}.")
        case "rows":
            # One too many is enough for the schema to refuse.
            rows = _parts_within(name, posted)[: spec.most_rows + 1]
            return [_fields(spec.fields, posted, f"{name}.{row}.") for row in rows]
        case "scores":
            typed = [key.removeprefix(f"{name}.") for key in posted if key.startswith(f"{name}.")]
            return {score: number for score in typed if (number := _number(posted, f"{name}.{score}"))}
        case "characters" | "diseases" | "choices" | "group-names":
            return [one for one in posted.getlist(name) if one]
        case "list":
            return split_list(_text(posted, name))
        case "faces":  # A phone's number pad has a point or a comma, but no space.
            return [face for face in re.split(r"[\s,.;+]+", _text(posted, name)) if face]
        case "number":
            return _number(posted, name)
    return _text(posted, name)


def _parts_within(name: str, posted: QueryDict) -> list[str]:
    """For "stages": the 0 and the 1 of "stages.0.effects" and "stages.1.effects"."""
    inner = (key.removeprefix(f"{name}.") for key in posted if key.startswith(f"{name}."))
    return list(dict.fromkeys(key.partition(".")[0] for key in inner))


def _text(posted: QueryDict, name: str) -> str:
    return posted.get(name, "").replace("\r\n", "\n").strip()


def _number(posted: QueryDict, name: str) -> str:
    return _text(posted, name).translate(MINUS_SIGNS)
