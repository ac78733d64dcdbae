"""Turns ids into the names that a campaign has for them. Events and templates are handed these, and not the game."""

from collections.abc import Collection, Sequence

from diseases.engine.game import Game
from diseases.values.text import listed

NAMES_SHOWN = 5


class Names:
    def __init__(self, game: Game) -> None:
        self._game = game

    def character(self, who: str) -> str:
        return self._game.name(who)

    def characters(self, ids: Sequence[str]) -> str:
        shown = [self._game.name(who) for who in ids[:NAMES_SHOWN]]
        if len(ids) > NAMES_SHOWN:
            shown[-1] = f"{len(ids) - NAMES_SHOWN + 1:,} others"
        return listed(shown)

    def disease(self, disease: str) -> str:
        found = self._game.state.library.get(disease)
        return found.name if found else disease

    def stage(self, stage: int) -> str:
        return self._game.system.stage_name(stage)

    def rules(self) -> str:
        return self._game.system.title


class PlayerNames(Names):
    def __init__(self, game: Game, own: Collection[str]) -> None:
        super().__init__(game)
        self._own = own

    def own(self, ids: Sequence[str]) -> list[str]:
        return [who for who in ids if who in self._own]

    def in_party(self, ids: Sequence[str]) -> list[str]:
        if not ids:
            return []
        party = set(self._game.party(self._own))
        return [who for who in ids if who in party]
