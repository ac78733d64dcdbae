"""Puts what pydantic finds wrong into plain words."""

from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from diseases.events.errors import Invalid
from diseases.values.fields import MANY_LINES, ONE_LINE, SLUG
from diseases.values.text import upper_first

MOST_PROBLEMS = 10
_BY_PATTERN = {
    ONE_LINE: "remove the line breaks and control characters",
    MANY_LINES: "remove the control characters",
    SLUG: "an id has only letters, digits, - and _",
}
_BY_TYPE = {
    "missing": "this is required",
    "unexpected_keyword_argument": "there is no such field",
    "extra_forbidden": "there is no such field",
    "string_too_short": "this cannot be empty",
    "too_short": "give at least {min_length}",
    "too_long": "give at most {max_length}",
    "greater_than_equal": "this must be {ge} or more",
    "less_than_equal": "this must be {le} or less",
    "int_parsing": "this must be a whole number",
    "value_error": "{error}",
    "union_tag_not_found": "give the event's type",
    "union_tag_invalid": "the type must be one of {expected_tags}",
}


@contextmanager
def in_plain_words(*, tagged: bool = False) -> Iterator[None]:
    """Turns a validation error into a refusal. In a `tagged` union each place starts with a type, which is left out."""
    try:
        yield
    except ValidationError as error:
        found = error.errors()
        causes = [one for one in found[: 2 * MOST_PROBLEMS] if not _is_knock_on(one, found)]
        raise Invalid(*(_problem(one, tagged) for one in causes[:MOST_PROBLEMS])) from None


def _is_knock_on(error: ErrorDetails, found: list[ErrorDetails]) -> bool:
    """A list whose only item was refused is reported as too short as well, which would mislead."""
    place = error["loc"]
    return error["type"] == "too_short" and any(
        other["loc"] != place and other["loc"][: len(place)] == place for other in found
    )


def _problem(error: ErrorDetails, tagged: bool) -> str:
    context = error.get("ctx", {})
    if error["type"] in _BY_TYPE:
        message = _BY_TYPE[error["type"]].format(**context)
    else:
        message = _BY_PATTERN.get(context.get("pattern", "")) or error["msg"].replace("Input should", "this must")
    path = error["loc"][1:] if tagged else error["loc"]
    place = " ".join(str(part + 1) if isinstance(part, int) else part[:60] for part in path if part != "[key]")
    return f"{place}: {message}." if place else f"{upper_first(message)}."
