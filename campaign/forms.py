"""HTML forms drawn from the events' own schemas, and read back into them. No field is described twice."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, TypeVar

from django.http import QueryDict

from campaign.audience import phrases
from diseases import events, halves, vocabulary
from diseases.game import Game
from diseases.system import AnySystem

T = TypeVar("T")
Schema = dict[str, Any]
Posted = Mapping[str, Any]
_NEVER_SHOWN = ("type", "answers", "typed", "hidden")
_BY_FORMAT = {"prose", "half", "character", "disease", "faces", "stage"}
_LAST = {"flag": 1, "diseases": 2, "rows": 3}  # These read best below the rest, in this order.


@dataclass
class Control:
    name: str  # A path such as "stages.0.effects".
    kind: str
    label: str
    hint: str = ""
    example: str = ""
    required: bool = False
    value: Any = ""
    options: list[tuple[str, str]] = field(default_factory=list)
    children: list[Any] = field(default_factory=list)  # A group's controls, or a list of them for each row.


def controls(
    game: Game, cls: type, values: Mapping[str, Any], *, only: Collection[str] = (), skip: Collection[str] = ()
) -> list[Control]:
    found = _controls(game, _schema(cls), values, "")
    if only:
        return [control for name in only for control in found if control.name == name]
    return [control for control in found if control.name not in (*_NEVER_SHOWN, "before", *skip)]


def read(cls: type, posted: Posted) -> dict[str, Any]:
    """The fields that were filled in, nested as the schema has them. Validation is left to the schema."""
    lists = dict(posted.lists()) if isinstance(posted, QueryDict) else posted
    return _read(_schema(cls), {name: v if isinstance(v, list) else [v] for name, v in lists.items()}, "")


def record(cls: type[T], posted: Posted) -> T:
    return vocabulary.read_as(cls, read(cls, posted))


def event(system: AnySystem, kind: str, posted: Posted) -> events.Event:
    return system.vocabulary.read(read(system.vocabulary.types[kind], posted) | {"type": kind})


def differences(old: object, new: object) -> dict[str, Any]:
    """The fields that a form changed."""
    before, after = vocabulary.dump(old), vocabulary.dump(new)
    return {name: after.get(name) for name in before | after if not _same(name, before.get(name), after.get(name))}


def _same(name: str, old: Any, new: Any) -> bool:
    # Tick boxes come back in the roster's order, whichever order the event had.
    return bool(set(old or ()) == set(new or ()) if name in ("characters", "strenuous", "immune") else old == new)


def split_list(text: str) -> list[str]:
    return [item.strip() for item in text.split(";" if ";" in text else ",") if item.strip()]


def score_label(name: str) -> str:
    return name[:1].upper() + phrases.label(name)[1:]


@cache
def _schema(cls: type) -> Schema:
    root = vocabulary.adapter(cls).json_schema()

    def flatten(node: Schema) -> Schema:
        if "anyOf" in node:  # Only ever "this or nothing".
            return flatten(node["anyOf"][0]) | {k: v for k, v in node.items() if k != "anyOf"} | {"optional": True}
        if "$ref" in node:
            node = root["$defs"][node["$ref"].rpartition("/")[2]] | {"title": ""}
        node = node | ({"items": flatten(node["items"])} if "items" in node else {})
        if "properties" in node:
            node = node | {"properties": {name: flatten(one) for name, one in node["properties"].items()}}
        return node

    return flatten(root)


def _kind(node: Schema) -> str:
    if node.get("format") in _BY_FORMAT:
        return str(node["format"])
    if "enum" in node or "labels" in node:
        return "choice"
    match node.get("type"):
        case "boolean":
            return "answer" if node.get("optional") else "flag"
        case "integer":
            return "number"
        case "object":
            return "group" if "properties" in node else "scores" if "propertyNames" in node else "json"
        case "array":
            kinds = {"character": "characters", "disease": "diseases", "group": "rows"}
            return kinds.get(_kind(node["items"]), "list")
    return "text"


def _controls(game: Game, node: Schema, values: Mapping[str, Any], prefix: str) -> list[Control]:
    found = []
    for name, own in node["properties"].items():
        title, words = own.get("title"), name.replace("_", " ")
        label = words.capitalize() if not title or title == words.title() else title
        example = next((one for one in own.get("examples", ()) if isinstance(one, str)), "")
        control = Control(prefix + name, _kind(own), label, own.get("description", ""), example)
        control.required = name in node.get("required", ())
        _fill(game, control, own, values.get(name, own.get("default")))
        found.append(control)
    return sorted(found, key=lambda control: _LAST.get(control.kind, 0))


def _fill(game: Game, control: Control, node: Schema, value: Any) -> None:
    state, kind = game.state, control.kind
    if kind == "group":
        control.children = _controls(game, node, value or {}, f"{control.name}.")
    elif kind == "rows":
        rows = enumerate(value or [{}])
        control.children = [_controls(game, node["items"], row, f"{control.name}.{index}.") for index, row in rows]
    elif kind == "scores":
        control.children = [
            Control(
                f"{control.name}.{name}", "half", score_label(name), example="0", value=_text((value or {}).get(name))
            )
            for name in _score_names(game, node, value or {})
        ]
    elif kind in ("characters", "diseases"):
        control.value = set(value or ())
    else:
        control.value = value in (True, "true") if kind == "flag" else _text(value)
    if kind in ("character", "characters"):
        playing = [who for who, sheet in state.sheets.items() if not sheet.retired]
        control.options = [(who, game.name(who)) for who in _with_chosen(playing, control)]
    elif kind in ("disease", "diseases"):
        control.options = [(one, phrases.disease_name(game, one)) for one in _with_chosen(state.library, control)]
    elif kind == "choice":
        numbered = [(str(number), label) for number, label in enumerate(node.get("labels", ()))]
        control.options = numbered or [(option, option.capitalize()) for option in node["enum"]]
        control.required = control.required or not node.get("optional")
    elif kind == "stage":
        last = max((len(game.system.stages(disease)) for disease in state.library.values()), default=0)
        names = {str(stage): game.system.stage_name(stage) for stage in range(1, last + 1)}
        control.options = [(stage, names.get(stage, stage)) for stage in _with_chosen(names, control)]
    elif kind == "answer":
        control.options = [("yes", "Yes"), ("no", "No")]


def _with_chosen(offered: Iterable[str], control: Control) -> Iterable[str]:
    """What an event already names stays on offer even if it has left the story, or saving would swap it for another."""
    chosen = sorted(control.value) if isinstance(control.value, set) else filter(None, [control.value])
    return dict.fromkeys([*offered, *chosen])


def _score_names(game: Game, node: Schema, values: Mapping[str, Any]) -> list[str]:
    if fixed := node["propertyNames"].get("enum") or [*filter(None, [node["propertyNames"].get("const")])]:
        return list(fixed)
    resisting = [game.system.hardiness(disease) for disease in game.state.library.values()]
    return list(dict.fromkeys([*resisting, *node.get("examples", [{}])[0], *values]))


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return halves.show(value)
    if isinstance(value, list | tuple):
        items = [_text(item) for item in value]
        return "; ".join(items) + ";" if any("," in item for item in items) else ", ".join(items)
    return "" if value is None else str(value)


def _read(node: Schema, posted: Mapping[str, list[str]], prefix: str) -> dict[str, Any]:
    found = {name: _value(own, posted, prefix + name) for name, own in node["properties"].items()}
    return {name: value for name, value in found.items() if value not in ("", [], {}) and name not in _NEVER_SHOWN}


def _value(node: Schema, posted: Mapping[str, list[str]], name: str) -> Any:
    kind, given = _kind(node), posted.get(name) or [""]
    text = given[-1].replace("\r\n", "\n").strip()
    inner = [key.removeprefix(f"{name}.") for key in posted if key.startswith(f"{name}.")]
    match kind:
        case "group":
            return _read(node, posted, f"{name}.")
        case "rows":
            indexes = list(dict.fromkeys(key.partition(".")[0] for key in inner))[: node["maxItems"] + 1]
            return [_read(node["items"], posted, f"{name}.{index}.") for index in indexes]
        case "scores":
            scores = {key: posted[f"{name}.{key}"][-1].translate(halves.MINUS_SIGNS).strip() for key in inner}
            return {key: score for key, score in scores.items() if score}
        case "characters" | "diseases":
            return [one for one in given if one]
        case "list":
            return split_list(text)
        case "faces":  # A phone's number pad has a point or a comma, but no space.
            return [face for face in re.split(r"[\s,.;+]+", text) if face]
    return text.translate(halves.MINUS_SIGNS) if kind == "number" else text
