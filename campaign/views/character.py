"""What the GM's page for one character shows."""

from itertools import islice

from msgspec import Struct

from campaign.imports import readers
from campaign.projections import gm, health, sentences
from campaign.projections.open_checks import OpenCheck
from campaign.views import base, buttons, cards, charts
from campaign.views.buttons import Button, hidden
from campaign.views.page import Page
from diseases.engine.game import Game
from diseases.events import Place

QUEUED_SHOWN = 5


class ChartedIllness(Struct, frozen=True):
    block: cards.IllnessBlock
    chart: charts.Chart | None


class CharacterPage(Struct, frozen=True, kw_only=True):
    seq: int
    clock: int
    character: gm.Character
    buttons: list[Button]
    endings: list[Button]  # One for each modifier.
    checks: list[OpenCheck]
    queued: list[str]
    illnesses: list[ChartedIllness]
    course: list[health.Dated]


def character(page: Page, game: Game) -> CharacterPage | None:
    """None is for a moment in the past at which they had not joined yet."""
    who = page.query.get("id", "")
    if page.as_of and who not in game.state.sheets:
        return None
    shown = gm.character(game, base.known_character(game, who))
    changes = health.course(game, who, to_players=False)
    blocks = cards.illness_blocks(page, game, shown, Place.ILLNESS, Place.ILLNESS_PAGE)
    sheet = game.sheet(who)
    drawn = [charts.course(game, who, charts.timeline(game, who, one, changes)) for one in sheet.infections]
    drawn += [None] * len(sheet.carried)
    checks = [check for check in game.checks() if who in (check.character, check.roller)]
    queued = islice(game.state.queues.get(who, ()), 1, 1 + QUEUED_SHOWN)
    return CharacterPage(
        seq=game.head,
        clock=game.state.clock,
        character=shown,
        buttons=_buttons(page, game, shown) if page.editable else [],
        endings=buttons.to_end_modifiers(page, shown),
        checks=[cards.check(game, check) for check in checks] if page.editable else [],
        queued=[sentences.sentence(game, scene.seq) for scene in queued],
        illnesses=list(map(ChartedIllness, blocks, drawn, strict=True)),
        course=health.dated(game, changes, to_players=False),
    )


def _buttons(page: Page, game: Game, shown: gm.Character) -> list[Button]:
    def change(label: str, **fields: str) -> Button:
        return Button(
            label, page.url("declare", "character_change"), posts=True, fields=hidden(character=shown.id, **fields)
        )

    edits = [Button("Edit", page.url("edit-character", shown.id))]
    if readers.reads_pathfinder(game):
        edits.append(Button("Update from Pathbuilder", page.url("build", character=shown.id)))
    return [
        *edits,
        *buttons.by_character(page, shown, Place.CHARACTER, Place.CHARACTER_PAGE),
        change("Record a death", alive="no") if shown.alive else change("Bring back to life", alive="yes"),
        change("Return to play", retired="no") if shown.retired else change("Retire", retired="yes"),
    ]
