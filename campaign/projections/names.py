"""Turns ids into the names that a campaign has for them. Events and templates are handed these, and not the game."""

from collections.abc import Collection, Sequence

from diseases import events
from diseases.engine.game import Game
from diseases.rules.scenes import Scene
from diseases.values.text import listed

NAMES_SHOWN = 5


class Names:
    """Given an event's seq, it calls each disease what it was called there."""

    def __init__(self, game: Game, seq: int | None = None) -> None:
        self._game = game
        self._seq = seq

    def character(self, who: str) -> str:
        return self._game.name(who)

    def characters(self, ids: Sequence[str]) -> str:
        shown = [self._game.name(who) for who in ids[:NAMES_SHOWN]]
        if len(ids) > NAMES_SHOWN:
            shown[-1] = f"{len(ids) - NAMES_SHOWN + 1:,} others"
        return listed(shown)

    def disease(self, disease: str) -> str:
        found = self._game.state.library.get(disease)
        if self._seq and disease in self._game.journal.renamed and (scene := self._game.scene_at(self._seq)):
            found = self._version_in(scene, disease) or found
        return found.name if found else disease

    def _version_in(self, scene: Scene, disease: str) -> events.Disease | None:
        """An event about someone's infection speaks of the version that they caught."""
        if isinstance(scene.event, events.Personal):
            for outcome in self._game.journal.courses.get(scene.event.character, ()):
                if outcome.scene.order <= scene.order and outcome.disease == disease and outcome.infection:
                    return outcome.infection.disease
        return scene.library.get(disease)

    def stage(self, stage: int) -> str:
        return self._game.system.stage_name(stage)

    def rules(self) -> str:
        return self._game.system.title

    def settings_schema(self) -> type:
        return type(self._game.system.settings)


class PlayerNames(Names):
    def __init__(self, game: Game, seq: int, own: Collection[str]) -> None:
        super().__init__(game, seq)
        self._own = own

    def own(self, ids: Sequence[str]) -> list[str]:
        return [who for who in ids if who in self._own]

    def in_party(self, ids: Sequence[str]) -> list[str]:
        if not ids:
            return []
        party = set(self._game.party(self._own))
        return [who for who in ids if who in party]
