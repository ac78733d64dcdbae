"""What every template can use."""

from datetime import datetime
from functools import cache, lru_cache
from typing import Any

from django.templatetags.static import static
from django.urls import reverse
from django_htmx.jinja import htmx_script
from jinja2 import Environment, StrictUndefined

from campaign.audience import phrases, sentences
from campaign.pages import charts, forms
from diseases import dice, durations, halves


def environment(**options: Any) -> Environment:
    options["undefined"] = StrictUndefined
    jinja = Environment(**options, trim_blocks=True, lstrip_blocks=True)
    jinja.globals |= {"static": cache(static), "url": url, "htmx_script": htmx_script, "charts": charts}
    jinja.globals |= {"count": durations.count, "disease_name": phrases.disease_name, "sentence": sentences.sentence}
    jinja.filters |= {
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
def url(name: str, *args: object) -> str:
    return reverse(name, args=args)


def percent(chance: float) -> str:
    """Never rounds a risk down to nothing, or up to certainty."""
    if 1e-12 < chance < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= chance < 1 - 1e-12 else f"{chance:.0%}"
