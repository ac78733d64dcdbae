"""Compares an answer of the API with one that names only some of its fields."""

# A new key in one of these is not a new field, but something that nobody entered.
ENTERED = ("scores", "changes")


def cut_to(expected, actual):
    """`actual` without the fields that `expected` does not speak of."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        kept = {name: value for name, value in actual.items() if name in expected}
        return {name: value if name in ENTERED else cut_to(expected[name], value) for name, value in kept.items()}
    if isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        return [cut_to(*pair) for pair in zip(expected, actual, strict=True)]
    return actual
