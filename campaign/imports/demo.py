"""A campaign in mid-outbreak for each rule system, played through the ordinary path."""

from random import Random

from django.contrib.auth.models import User

from campaign.eventstore import append, cache, campaigns
from campaign.models import Campaign
from diseases.engine.actions import Action
from diseases.events.records import Json
from diseases.rules.system import System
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


def _create(owner: User, system: System) -> Campaign:
    name = f"The sickness at Harrow Ford ({system.title})"
    campaign = campaigns.create(owner, campaigns.NewCampaign(name=name, rules=system.name))
    disease = cache.game_of(campaign).state.library[system.epidemic]
    dice = Random(7)  # Every demo tells the same tale.

    def play(*typed: Json) -> None:
        def with_known_dice(action: Action) -> None:
            action.chance = dice
            action.play(*map(system.codec.read, typed))

        append.act(campaign, owner.username, with_known_dice)

    def person(name: str, hardiness: float, **fields: object) -> Json:
        return {"type": "character", "name": name, "scores": {system.resisting_score(disease): hardiness}, **fields}

    scores = system.hardiness
    play(*map(person, PARTY, (scores.typical, scores.hardy, scores.typical, scores.weak)))
    any_score = (scores.weak, scores.typical, scores.hardy)
    play(*(person(name, dice.choice(any_score), group="Harrow Ford", auto_roll=True) for name in VILLAGERS))
    everyone = list(cache.game_of(campaign).state.sheets)
    party = everyone[: len(PARTY)]
    village = everyone[len(PARTY) :]
    stages = system.stages(disease)
    contagious = next((number for number, stage in enumerate(stages, 1) if stage.contagious), 1)
    past_the_first = min(2, len(stages))  # So that one good roll does not end the outbreak.
    ruling: Json = {"type": "ruling", "disease": disease.id, "stage": max(contagious, past_the_first)}
    play(*(ruling | {"character": who, "reason": "back from the fair"} for who in village[:2]))
    play({"type": "plan", "kind": "outbreak", "duration": "3 days", "characters": village})
    play({"type": "game_night", "title": "The party reaches Harrow Ford"})
    play({"type": "note", "text": "Red crosses are daubed on half the doors.", "public": True})
    play(ruling | {"character": party[0], "reason": "carried the miller's body"})
    play({"type": "exposure", "characters": party[2:], "disease": disease.id, "source": "the inn", "secret": True})
    play({"type": "rest", "duration": "1 day"})
    return campaign
