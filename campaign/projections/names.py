"""Turns ids into the names that a campaign has for them. Events and templates are handed these, and not the game."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property

from campaign.projections import badges
from campaign.projections.badges import Badge
from diseases import events
from diseases.engine.game import Game
from diseases.rules.scenes import Scene
from diseases.values.text import listed, shown_name

NAMES_SHOWN = 5
STRANGER = "someone"  # In place of the name or id of a character outside the party.


class Names:
    """Given an event's seq, it calls each disease what it was called there."""

    def __init__(self, game: Game, seq: int | None = None) -> None:
        self._game = game
        self._seq = seq
        self._labels: dict[str, str] = {}
        self._badges: dict[str, Mapping[str, Badge]] = {}  # By group.

    def character(self, who: str) -> str:
        return self._game.name(who)

    def badge(self, who: str) -> Badge:
        profiles = self._game.state.profiles
        if who not in profiles:
            return badges.own_badge(who)
        group = profiles[who].group
        if group not in self._badges:
            self._badges[group] = badges.of_group(profiles, group)
        return self._badges[group].get(who) or badges.own_badge(who)

    def label(self, who: str) -> str:
        """For a picker, heading or button. Namesakes are told apart by group, and within a group by number."""
        if who not in self._labels:
            name = self.character(who)
            namesakes = self._by_name.get(shown_name(name), [])
            if len(namesakes) > 1:
                self._labels |= self._told_apart(namesakes)
            self._labels.setdefault(who, name)
        return self._labels[who]

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for who in self._in_sight():
            found[shown_name(self._game.name(who))].append(who)
        return found

    def _in_sight(self) -> Iterable[str]:
        """Those whom the reader could take for one another."""
        return self._game.state.profiles

    def _told_apart(self, namesakes: list[str]) -> dict[str, str]:
        profiles = self._game.state.profiles
        in_group = Counter(profiles[who].group for who in namesakes)
        so_far: Counter[str] = Counter()
        labels = {}
        for who in namesakes:
            group = profiles[who].group
            so_far[group] += 1
            number = f" {so_far[group]}" if in_group[group] > 1 else ""
            labels[who] = f"{profiles[who].name}{number} ({group or 'the party'})"
        return labels

    def characters(self, ids: Sequence[str]) -> str:
        return self.at_most(NAMES_SHOWN, ids)

    def at_most(self, most: int, ids: Sequence[str]) -> str:
        shown = [self._game.name(who) for who in ids[:most]]
        if len(ids) > most:
            shown[-1] = f"{len(ids) - most + 1:,} others"
        return listed(shown)

    def disease(self, disease: str) -> str:
        found = self._game.state.library.get(disease)
        if self._seq and disease in self._game.journal.renamed and (scene := self._game.scene_at(self._seq)):
            found = self._version_in(scene, disease) or found
        return found.name if found else disease

    def _version_in(self, scene: Scene, disease: str) -> events.Disease | None:
        """An event about someone's infection speaks of the version that they caught."""
        if isinstance(scene.event, events.Personal):
            for outcome in self._game.journal.course(scene.event.character):
                if outcome.scene.order <= scene.order and outcome.disease == disease and outcome.infection:
                    return outcome.infection.disease
        return scene.library.get(disease)

    def former_name(self, who: str) -> str:
        scene = self._game.scene(self._seq) if self._seq else None
        profile = self._game.profile_in(scene, who) if scene else None
        return profile.name if profile else self.character(who)

    def stage(self, stage: int) -> str:
        return self._game.system.stage_name(stage)

    def rules(self) -> str:
        return self._game.system.title

    def settings_schema(self) -> type:
        return type(self._game.system.settings)


class PlayerNames(Names):
    """Never gives the name of someone outside the player's party, unless the GM has shown their group."""

    def __init__(self, game: Game, own: Collection[str], seq: int | None = None) -> None:
        super().__init__(game, seq)
        self._own = own

    def _in_sight(self) -> Iterable[str]:
        return dict.fromkeys([*self._game.party(self._own), *self._game.shown])

    def __contains__(self, who: object) -> bool:
        """Whether the player knows of this character."""
        profiles = self._game.state.profiles
        if who in self._own or who not in profiles:
            return who in self._own
        if self._game.is_shown(str(who)):
            return True
        groups = {profiles[one].group for one in self._own if one in profiles}
        scene = self._game.scene(self._seq) if self._seq else None
        if scene is None:
            return profiles[str(who)].group in groups
        # An event from before they joined the party goes on not naming them.
        then = [self._game.profile_in(scene, one) for one in (str(who), *self._own)]
        were_together = then[0] is not None and any(one and one.group == then[0].group for one in then[1:])
        return were_together and profiles[str(who)].group in groups

    def character(self, who: str) -> str:
        return super().character(who) if who in self else STRANGER

    def characters(self, ids: Sequence[str]) -> str:
        return super().characters(self.in_party(ids))

    def own(self, ids: Sequence[str]) -> list[str]:
        return [who for who in ids if who in self._own]

    def in_party(self, ids: Sequence[str]) -> list[str]:
        return [who for who in ids if who in self]


def character_labels(game: Game) -> dict[str, str]:
    """Each character's name for a picker."""
    names = Names(game)
    return {who: names.label(who) for who in game.state.profiles}
