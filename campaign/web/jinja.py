"""What every template can use."""

import re
from collections.abc import Callable, Hashable, Iterable
from datetime import datetime
from functools import cache, lru_cache
from typing import Any

from django.conf import settings
from django.templatetags.static import static
from django_htmx.jinja import htmx_script
from jinja2 import Environment, StrictUndefined
from jinja2.ext import Extension

from campaign.projections.health import COURSE_SHOWN
from campaign.web import icons, links
from campaign.web.addresses import url
from diseases.values import durations, halves, text
from diseases.values.percents import percent


class Unindented(Extension):
    """Templates are indented for their readers, and sockets need not carry that."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return re.sub(r"(?m)^ +", "", source)


def environment(**options: Any) -> Environment:
    options["undefined"] = StrictUndefined
    jinja = Environment(**options, trim_blocks=True, extensions=[Unindented])
    jinja.globals.update(
        static=cache(static),
        url=url,
        htmx_script=htmx_script,
        count=text.count,
        COURSE_SHOWN=COURSE_SHOWN,
        icon=icons.icon,
        icons=icons.sprite,
        command=links.command,
        csrf_cookie=settings.CSRF_COOKIE_NAME,
    )
    jinja.filters.update(
        remembered=remembered,
        each=each,
        clock=durations.clock,
        duration=durations.words,
        signed=halves.signed,
        upper_first=text.upper_first,
        score=text.score_label,
        percent=percent,
        wall=wall,
    )
    return jinja


@lru_cache(4096)
def remembered(value: Hashable, macro: Callable[[Hashable], str]) -> str:
    """A macro's output for a value. Most of a page is the same from one push to the next."""
    return macro(value)


def each(ids: Iterable[str], name_of: Callable[[str], str]) -> list[str]:
    """Jinja's own `map` takes only the name of a filter."""
    return [name_of(one) for one in ids]


def wall(at: str) -> str:
    return f"{datetime.fromisoformat(at):%Y-%m-%d %H:%M} UTC"
