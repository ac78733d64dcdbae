"""Draws a live page a part at a time, doing again only what the latest events may have changed.

A part is passed over if its `inputs` are as they were, and is not rendered if its view is.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

from django.template import engines
from msgspec import Struct

from campaign.projections.names import Names
from campaign.views.page import Page
from diseases.engine.game import Game


class Drawn(Struct, frozen=True, gc=False):
    inputs: object
    view: Any
    html: str  # An out-of-band swap.


class Drawing(Struct, frozen=True):
    """One page as it was last drawn."""

    era: object
    head: int
    parts: Mapping[str, Drawn]

    @property
    def html(self) -> dict[str, str]:
        return {name: part.html for name, part in self.parts.items()}

    def view(self, name: str) -> Any:
        return self.parts[name].view if self.parts else None

    def changes_since(self, sent: Drawing) -> str:
        """By their text, so that what its reader may not see causes no push."""
        old = sent.parts
        return "".join([part.html for name, part in self.parts.items() if not old or old[name].html != part.html])


BLANK = Drawing(None, 0, {})


class Look(Struct, frozen=True):
    """What a part's view is made from."""

    page: Page
    game: Game
    names: Names
    earlier: Drawing  # Blank, unless the game has only played on since.
    so_far: Mapping[str, Drawn]  # The parts that come before this one.

    def view(self, name: str) -> Any:
        """That of a part which comes before this one."""
        return self.so_far[name].view


class Part(Struct, frozen=True):
    """Its macro has its name, and is handed its view, the page and the names. It may read nothing else."""

    name: str
    view: Callable[[Look], object]
    # All that the view reads and that playing on can change, if that is much quicker to get than the view.
    inputs: Callable[[Look], object] | None = None


def fixed(look: Look) -> object:
    """The inputs of a part that changes only with the game's era."""
    return ()


def draw(template: str, parts: Sequence[Part], page: Page, game: Game, names: Names, earlier: Drawing) -> Drawing:
    era = (game.era, page.campaign.archived, page.as_of)
    if earlier.era != era or earlier.head > game.head:
        earlier = BLANK
    drawn: dict[str, Drawn] = {}
    look = Look(page, game, names, earlier, drawn)
    for part in parts:
        last = earlier.parts.get(part.name)
        inputs = part.inputs(look) if part.inputs else None
        if last and part.inputs and inputs == last.inputs:
            drawn[part.name] = last
        else:
            drawn[part.name] = _draw_part(template, part, look, inputs, last)
    return Drawing(era, game.head, drawn)


def _draw_part(template: str, part: Part, look: Look, inputs: object, last: Drawn | None) -> Drawn:
    view = part.view(look)
    if last and view == last.view:
        return Drawn(inputs, view, last.html)
    content = _macro(template, part.name)(view, look.page, look.names)
    return Drawn(inputs, view, f'<div id="part-{part.name}" class="part" hx-swap-oob="patch">{content}</div>')


@cache
def _macro(template: str, name: str) -> Callable[[object, Page, Names], str]:
    loaded: Any = engines["jinja2"].get_template(template)
    macro: Callable[[object, Page, Names], str] = getattr(loaded.template.module, name)
    return macro
