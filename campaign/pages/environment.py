"""What every template can use."""

from collections.abc import Callable, Hashable
from datetime import datetime
from functools import cache, lru_cache
from typing import Any

from django.templatetags.static import static
from django.urls import reverse
from django_htmx.jinja import htmx_script
from jinja2 import Environment, StrictUndefined

from campaign import forms
from campaign.audience import phrases, sentences
from campaign.pages import charts
from diseases import dice, durations, halves


class ViewEnvironment(Environment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        # Views are dicts, which Jinja would search for an attribute first, at the cost of an exception each time.
        return obj[attribute] if type(obj) is dict and attribute in obj else super().getattr(obj, attribute)


def environment(**options: Any) -> Environment:
    options["undefined"] = StrictUndefined
    jinja = ViewEnvironment(**options, trim_blocks=True, lstrip_blocks=True)
    jinja.globals |= {"static": cache(static), "url": url, "htmx_script": htmx_script, "charts": charts, "tuple": tuple}
    jinja.globals |= {"count": durations.count, "disease_name": phrases.disease_name, "sentence": sentences.sentence}
    jinja.filters |= {
        "remembered": remembered,
        "clock": durations.clock,
        "duration": durations.words,
        "half": halves.show,
        "signed": halves.signed,
        "term": halves.term,
        "dice": dice.parse,
        "score": forms.score_label,
        "percent": percent,
        "wall": lambda at: f"{datetime.fromisoformat(at):%Y-%m-%d %H:%M} UTC",
    }
    return jinja


@lru_cache(4096)
def remembered(value: Hashable, macro: Callable[[Any], str]) -> str:
    """A macro's output for a value. Most of a page is the same from one push to the next."""
    return macro(value)


@lru_cache(4096)
def url(name: str, *args: object) -> str:
    return reverse(name, args=args)


def percent(chance: float) -> str:
    """Never rounds a risk down to nothing, or up to certainty."""
    if 1e-12 < chance < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= chance < 1 - 1e-12 else f"{chance:.0%}"
