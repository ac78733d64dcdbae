"""The pieces that several of the GM's pages show."""

from msgspec import Struct

from campaign.projections import gm
from campaign.views import buttons
from campaign.views.buttons import Button, hidden
from campaign.views.page import Page
from diseases.engine.game import Game
from diseases.events import Place


class IllnessBlock(Struct, frozen=True):
    illness: gm.Illness
    transmission: str
    buttons: list[Button]


class PlanBanner(Struct, frozen=True):
    plan: gm.PausedPlan
    advice: str
    buttons: list[Button]


def illness_blocks(page: Page, game: Game, character: gm.Character, *places: Place) -> list[IllnessBlock]:
    blocks = []
    for illness, infection in zip(character.infections, game.sheet(character.id).infections, strict=True):
        why = page.url("why", character=character.id, disease=illness.disease, origin=illness.origin, as_of=page.as_of)
        offered = [*buttons.by_illness(page, character, illness, *places), Button("Why?", why)]
        blocks.append(IllnessBlock(illness, infection.disease.transmission, offered))
    return blocks


def plan_banner(page: Page, game: Game) -> PlanBanner | None:
    plan = gm.plan(game)
    if plan is None:
        return None
    checks = game.checks()
    advice = f"{game.name(checks[0].roller)} must roll first." if checks else "Go on when you are ready."
    offered = [
        Button("Continue", page.url("declare", "continue"), posts=True, primary=True, disabled=bool(checks)),
        Button("Roll the rest", page.url("declare", "continue"), posts=True, fields=hidden(roll="true")),
        Button("Stop here", page.url("declare", "halt"), posts=True),
    ]
    return PlanBanner(plan, advice, offered if page.editable else [])
