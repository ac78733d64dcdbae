"""Any record with a schema, to and from JSON."""

import json
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import to_json

from diseases.events.errors import Invalid
from diseases.events.messages import in_plain_words

# A record's fields by name, as JSON has them. Only its schema knows their types.
Json = dict[str, Any]


def _built(cls: type) -> TypeAdapter[Any]:
    """Before it is shared: threads that race to build a deferred adapter can find it half made."""
    made: TypeAdapter[Any] = TypeAdapter(cls)
    made.rebuild()
    return made


_adapters: Callable[[type], TypeAdapter[Any]] = cache(_built)


def adapter[T](cls: type[T]) -> TypeAdapter[T]:
    return _adapters(cls)


def dump(record: object, *, with_defaults: bool = True) -> Json:
    dumped: Json = adapter(type(record)).dump_python(
        record, mode="json", exclude_none=True, exclude_defaults=not with_defaults
    )
    return dumped


def dump_for_now(event: object) -> Json:
    """To be declared again. With its `before`, it would be put into the past."""
    return {name: value for name, value in dump(event).items() if name != "before"}


def text_of(value: object) -> str:
    """The one way in which JSON is spelt in the log, so that a hash survives export and import."""
    try:
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    except ValueError:
        raise Invalid("Every number must be finite.") from None


def parse[T](cls: type[T], text: str | bytes) -> T:
    """Read a record as a program sends it: JSON, with no guessing at types."""
    with in_plain_words():
        return adapter(cls).validate_json(text, strict=True)


def read[T](cls: type[T], typed: Mapping[str, object]) -> T:
    """Read a record as a person types it, where "12" is a number."""
    with in_plain_words():
        return adapter(cls).validate_python(typed)


def merged[T](record: T, changes: Mapping[str, object]) -> T:
    """The record with some values changed. A group of values keeps those that are not given."""
    values = dump(record)
    for name, value in changes.items():
        if isinstance(value, dict) and isinstance(values.get(name), dict):
            values[name] |= value
        else:
            values[name] = value
    return parse(type(record), to_json(values))
