"""A town in mid-outbreak, with a well to find, for each rule system, played through the ordinary path."""

from random import Random

from django.contrib.auth.models import User

from campaign.eventstore import append, cache, campaigns
from campaign.models import Campaign
from campaign.projections import news
from diseases.engine.actions import Action
from diseases.events.records import Json
from diseases.rules.system import System
from diseases.systems import SYSTEMS

PARTY = ("Valen", "Mira", "Oswin", "Tamsin")
WELL = "The well in Tanners’ Row"
# The party arrives once so many have caught it, or after so many days.
SICK_ON_ARRIVAL = 4
LONGEST_WAIT = 14
# Each quarter's people, with their trades.
TOWN = {
    "Tanners’ Row": "Agnes miller, Bram smith, Cedric carter, Dorcas midwife, Edda weaver, Fulke tanner, Godric reeve, "
    "Hawise brewer, Ivo drover, Joan baker",
    "The Docks": "Kenelm ferryman, Lettice netmaker, Maud fishwife, Nigel cooper, Odo porter, Petra innkeeper, "
    "Ralf boatwright, Sybil chandler",
    "The Temple": "Thurstan prior, Ursula infirmarian, Viel sexton, Wymond novice",
}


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
    play(*map(person, PARTY, (scores.typical, scores.hardy, scores.typical, scores.weak), strict=True))
    any_score = (scores.weak, scores.typical, scores.hardy)
    for group, people in TOWN.items():
        trades = dict(map(str.split, people.split(", ")))
        fields = {"group": group, "auto_roll": True}
        play(
            *(person(name, dice.choice(any_score), notes=f"Trade: {trade}", **fields) for name, trade in trades.items())
        )
        play({"type": "group", "name": group, "meetings": 3, "sealed": group == "The Temple", "shown": True})
    party = [name.lower() for name in PARTY]
    stages = system.stages(disease)
    contagious = next((number for number, stage in enumerate(stages, 1) if stage.contagious), 1)
    past_the_first = min(2, len(stages))  # So that one good roll does not end it.
    ruling: Json = {"type": "ruling", "disease": disease.id, "stage": max(contagious, past_the_first)}
    play(
        {
            "type": "source",
            "name": WELL,
            "disease": disease.id,
            "groups": ["Tanners’ Row"],
            "share": 0.3,
            "secret": True,
        }
    )
    for _ in range(LONGEST_WAIT):
        play({"type": "plan", "kind": "travel", "duration": "1 day"})
        if len(cache.game_of(campaign).state.stirring) >= SICK_ON_ARRIVAL and news.unpublished(cache.game_of(campaign)):
            break
    if report := news.unpublished(cache.game_of(campaign)):
        play({"type": "news", "text": report.for_players})
    play({"type": "game_night", "title": "The party reaches Harrow Ford"})
    play({"type": "note", "text": "Red crosses are daubed on half the doors.", "public": True})
    play(ruling | {"character": party[0], "reason": "the miller’s sickroom"})
    play({"type": "exposure", "characters": party[2:], "disease": disease.id, "source": "the inn", "secret": True})
    play({"type": "rest", "duration": "1 day"})
    return campaign
