"""Describes a schema's fields for whoever must ask a person for them: forms, and the columns of a roster."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Literal, cast

from msgspec import Struct

from diseases.events import records
from diseases.events.records import Json

Kind = Literal[
    "text",
    "prose",
    "number",
    "half",
    "dice",
    "game-time",
    "share",
    "faces",
    "list",
    "flag",  # Yes or no.
    "answer",  # Yes, no, or not given.
    "choice",
    "choices",
    "stage",
    "character",
    "characters",
    "disease",
    "diseases",
    "group-name",
    "group-names",
    "scores",
    "group",  # A record within the record.
    "rows",  # A list of such records.
    "json",
]
_FORMATS = ("prose", "half", "dice", "game-time", "character", "disease", "faces", "stage", "share", "group-name")
_LISTS: dict[Kind, Kind] = {
    "group-name": "group-names",
    "choice": "choices",
    "character": "characters",
    "disease": "diseases",
    "group": "rows",
}
# These read best below the rest, in this order.
_LAST: dict[Kind, int] = {"flag": 1, "diseases": 2, "rows": 3}
# The server fills these in.
_NEVER_ASKED = ("type", "answers", "included", "typed", "hidden", "cut_short", "in_parts", "interlude", "drawn", "legs")


class Option(Struct, frozen=True):
    value: str
    label: str


class FieldSpec(Struct, frozen=True, kw_only=True):
    name: str
    kind: Kind
    label: str
    said_as: str  # In a sentence, if not as its label.
    when_empty: str
    hint: str
    example: str
    required: bool
    default: object
    options: tuple[Option, ...]  # Of a choice.
    fields: tuple[FieldSpec, ...]  # Of a group, or of each row.
    most_rows: int
    switch: str  # The words of a tick box that it hides behind, if it does.
    unless: Mapping[str, str]  # It does not apply while one of these fields has this value.
    only_scores: tuple[str, ...]  # The names that scores can have, if the system fixes them.
    usual_scores: tuple[str, ...]  # If it does not: those that are worth offering.


def _fields_of(cls: type) -> tuple[FieldSpec, ...]:
    root: Json = records.adapter(cls).json_schema()
    return _specs(root, root.get("$defs", {}))


fields_of: Callable[[type], tuple[FieldSpec, ...]] = cache(_fields_of)


def _specs(record: Json, definitions: Json) -> tuple[FieldSpec, ...]:
    specs = [
        _spec(name, _resolved(node, definitions), name in record.get("required", ()), definitions)
        for name, node in record.get("properties", {}).items()
        if name not in _NEVER_ASKED
    ]
    return tuple(sorted(specs, key=lambda spec: _LAST.get("flag" if spec.switch else spec.kind, 0)))


def _resolved(node: Json, definitions: Json) -> Json:
    """A node of JSON Schema, with "this or nothing" and references to other records written out."""
    if "anyOf" in node:
        outer = {key: value for key, value in node.items() if key != "anyOf"}
        return _resolved(node["anyOf"][0], definitions) | outer | {"optional": True}
    if "$ref" in node:
        record: Json = definitions[node["$ref"].rpartition("/")[2]]
        return record | {"title": ""}  # Its title is the name of its class.
    if "items" in node:
        return node | {"items": _resolved(node["items"], definitions)}
    return node


def _spec(name: str, node: Json, required: bool, definitions: Json) -> FieldSpec:
    kind = _kind(node)
    examples = node.get("examples", ())
    return FieldSpec(
        name=name,
        kind=kind,
        label=_label(name, node.get("title")),
        said_as=node.get("x-said-as", ""),
        when_empty=node.get("x-when-empty", ""),
        hint=node.get("description", ""),
        example=next((one for one in examples if isinstance(one, str)), ""),
        required=required or (kind == "choice" and not node.get("optional")),
        default=node.get("default"),
        options=_options(node.get("items", node)),
        fields=_specs(node.get("items", node), definitions),
        most_rows=node.get("maxItems", 0),
        switch=node.get("x-switch", ""),
        unless=node.get("x-unless", {}),
        only_scores=_only_scores(node.get("propertyNames", {})),
        usual_scores=tuple(examples[0]) if kind == "scores" and examples else (),
    )


def _kind(node: Json) -> Kind:
    if node.get("format") in _FORMATS:
        return cast("Kind", node["format"])
    if "enum" in node or "labels" in node:
        return "choice"
    match node.get("type"):
        case "boolean":
            return "answer" if node.get("optional") else "flag"
        case "integer":
            return "number"
        case "array":
            return _LISTS.get(_kind(node["items"]), "list")
        case "object" if "properties" in node:
            return "group"
        case "object":
            return "scores" if "propertyNames" in node else "json"
    return "text"


def _label(name: str, title: str | None) -> str:
    words = name.replace("_", " ")
    # Where the schema gives no title, pydantic makes one up in title case.
    return title if title and title != words.title() else words.capitalize()


def _options(node: Json) -> tuple[Option, ...]:
    if "labels" in node:
        return tuple(Option(str(number), label) for number, label in enumerate(node["labels"]))
    return tuple(Option(str(value), str(value).capitalize()) for value in node.get("enum", ()))


def _only_scores(names: Json) -> tuple[str, ...]:
    return (names["const"],) if "const" in names else tuple(names.get("enum", ()))
