"""A campaign in mid-outbreak for each rule system, played through the ordinary path."""

from random import Random
from typing import Any

from django.contrib.auth.models import User

from campaign.log import cache, store
from campaign.models import Campaign
from diseases.actions import Action
from diseases.system import AnySystem
from diseases.systems import SYSTEMS

PARTY = ("Valen", "Mira", "Oswin", "Tamsin")
VILLAGERS = (
    "Agnes the Miller",
    "Bram the Smith",
    "Cedric the Carter",
    "Dorcas the Midwife",
    "Edda the Weaver",
    "Fulke the Sexton",
    "Godric the Reeve",
    "Hawise the Brewer",
    "Ivo the Drover",
    "Joan the Baker",
    "Kenelm the Ferryman",
    "Lettice the Goose-girl",
)


def create_all(owner: User) -> list[Campaign]:
    return [_create(owner, system) for system in SYSTEMS.values()]


def _create(owner: User, system: AnySystem) -> Campaign:
    name = f"The sickness at Harrow Ford ({system.title})"
    campaign = store.create(owner, store.NewCampaign(name=name, rules=system.name))
    disease = cache.game_of(campaign).state.library[system.epidemic]
    dice = Random(7)  # Every demo tells the same tale.

    def play(*typed: dict[str, Any]) -> None:
        def with_known_dice(action: Action) -> None:
            action.chance = dice
            action.play(*map(system.vocabulary.read, typed))

        store.act(campaign, owner.username, with_known_dice)

    def person(name: str, hardiness: float, **fields: Any) -> dict[str, Any]:
        return {"type": "character", "name": name, "scores": {system.hardiness(disease): hardiness}, **fields}

    weak, typical, hardy = system.specimens
    play(*map(person, PARTY, (typical, hardy, typical, weak)))
    play(*(person(name, dice.choice(system.specimens), group="Harrow Ford", auto_roll=True) for name in VILLAGERS))
    everyone = list(cache.game_of(campaign).state.sheets)
    party, village = everyone[: len(PARTY)], everyone[len(PARTY) :]
    catching = next(number for number, stage in enumerate(system.stages(disease), 1) if stage.contagious)
    ruling = {"type": "ruling", "disease": disease.id, "stage": catching + (catching == 1)}
    play(*(ruling | {"character": who, "reason": "back from the fair"} for who in village[:2]))
    play({"type": "plan", "kind": "outbreak", "duration": "3 days", "characters": village})
    play({"type": "game_night", "title": "The party reaches Harrow Ford"})
    play({"type": "note", "text": "Red crosses are daubed on half the doors.", "public": True})
    play(ruling | {"character": party[0], "reason": "carried the miller's body"})
    play({"type": "exposure", "characters": party[2:], "disease": disease.id, "source": "the inn", "secret": True})
    play({"type": "rest", "duration": "1 day"})
    return campaign
