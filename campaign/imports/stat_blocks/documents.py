"""Pf2eTools' and Foundry's JSON, spelt out as a book would print it."""

import json
import re
from collections.abc import Iterator

from diseases.events.errors import Invalid
from diseases.events.records import Json

_OPENING = re.compile(r'(?:\[\s*+)?\{\s*+"')
_LABELS = {"onset": "Onset", "maxDuration": "Maximum Duration"}
_LONGEST_TITLE = 200  # An owner's title is repeated for each of its abilities.


def passages(text: str) -> list[str]:
    """A passage for each named thing in JSON. Any other text is one passage."""
    bare = text.strip("\ufeff` \t\r\n").removeprefix("json").strip()
    if not _OPENING.match(bare):
        return [text]
    try:
        # Entries that are copied out of a list come without its brackets, and often with its last comma.
        return list(_passages(json.loads(f"[{bare.rstrip(',')}]", strict=False), owner=""))
    except json.JSONDecodeError as error:
        raise Invalid(f"This JSON is broken or cut short at line {error.lineno}. Copy a whole entry.") from None
    except RecursionError, ValueError:
        raise Invalid("This JSON is nested too deeply, or has too long a number, to be a stat block.") from None


def _passages(node: object, owner: str) -> Iterator[str]:
    if isinstance(node, list):
        for child in node:
            yield from _passages(child, owner)
    elif isinstance(node, dict):
        name = _line(node.get("name"))
        system = node.get("system") or node.get("data") or node  # Foundry keeps all but the name one level down.
        level = _line(_at(system, "level") or _at(system, "details", "level"))
        level = level if re.fullmatch(r"-?\d{1,2}", level) else ""
        if name or _is_affliction(node):
            kind = _line(node.get("type")).lower()
            title = f"{name} {kind.title() if kind in ('disease', 'curse') else 'Affliction'} {level}"
            traits = _text(_at(system, "traits")).replace("\n\n", ", ")
            body = _text(_at(system, "description")) + "\n\n" + _body(node)
            yield f"{owner}\n\n{title}\nTraits {traits}\n\n{body}"
        if name and level:
            owner = f"{name[:_LONGEST_TITLE]} Creature {level}"
        is_read = name or _is_affliction(node)
        for child in _named(list(node.values())) if is_read else node.values():
            yield from _passages(child, owner)


def _named(node: object) -> Iterator[Json]:
    """The outermost things with a name. What has none belongs to whatever holds it."""
    if isinstance(node, dict) and node.get("name"):
        yield node
    elif isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _named(child)


def _is_affliction(node: Json) -> bool:
    return node.get("type") == "affliction" or isinstance(node.get("stages"), list)


def _at(node: object, *path: str) -> str:
    for key in path:
        node = node.get(key) if isinstance(node, dict) else None
    return _text(node.get("value") if isinstance(node, dict) else node)


def _text(node: object) -> str:
    if isinstance(node, list):
        return "\n\n".join(_text(child) for child in node)
    if isinstance(node, dict):
        return "" if node.get("name") else _body(node)
    return "" if node is None else str(node)


def _line(node: object) -> str:
    return " ".join(_text(node).split())


def _body(node: Json) -> str:
    prose = _text([node.get("entry"), node.get("entries"), node.get("items")])
    if not _is_affliction(node):
        return prose
    dc = _line(node.get("DC"))
    stages = node.get("stages")
    lines = [_text(node.get("note")), prose if stages else ""]
    if level := _line(node.get("level")):
        lines.append(f"Level {level}")
    lines.append(f"Saving Throw {_line(node.get('savingThrow'))} {'DC ' * dc.isdecimal()}{dc}")
    lines += [f"{label} {_line(node[key])}" for key, label in _LABELS.items() if node.get(key)]
    if isinstance(stages, list) and stages:
        lines += [_stage(number, stage) for number, stage in enumerate(stages, 1)]
    elif effect := _line([prose, node.get("effect")]):
        lines.append(f"Effect {effect}")
    return "\n\n".join(lines)


def _stage(number: int, stage: object) -> str:
    if not isinstance(stage, dict):
        return f"Stage {number} {_line(stage)}"
    duration = _line(stage.get("duration"))
    return f"Stage {stage.get('stage', number)} {_line(_body(stage))} {f'({duration})' if duration else ''}"
