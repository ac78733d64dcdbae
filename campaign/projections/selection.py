"""Picks characters out of a roster by group, disease, condition or search."""

from collections.abc import Mapping

from msgspec import Struct

from campaign.projections.search import Search
from diseases.engine.game import Game
from diseases.rules.sheets import Sheet

PARTY = "-"  # Stands for the group with no name, in an address.
CONDITIONS = ("well", "incubating", "carrier", "ill", "dead", "retired")


class Selection(Struct, frozen=True, kw_only=True):
    """Whatever is left empty takes in everyone."""

    group: str = ""
    has: str = ""  # A disease.
    condition: str = ""  # One of the CONDITIONS, or the number of a stage.
    words: str = ""

    @classmethod
    def of(cls, query: Mapping[str, str], words: str = "q") -> Selection:
        return cls(**{name: query.get(name, "") for name in ("group", "has", "condition")}, words=query.get(words, ""))

    def __bool__(self) -> bool:
        return bool(self.group or self.has or self.condition or Search(self.words))

    def people(self, game: Game) -> list[str]:
        search = Search(self.words)
        sheets = game.state.sheets
        return [
            who
            for who, profile in game.state.profiles.items()
            if self.group in ("", profile.group or PARTY)
            and self._fits(sheets[who])
            and (not search or search.matches(_searched_text(game, who)))
        ]

    def _fits(self, sheet: Sheet) -> bool:
        if self.has and not sheet.has(self.has):
            return False
        if not self.condition or self.condition in CONDITIONS:
            return self.condition in ("", condition(sheet))
        stages = [str(one.stage) for one in sheet.infections if self.has in ("", one.disease.id)]
        return sheet.stopped is None and self.condition in stages


def condition(sheet: Sheet) -> str:
    if sheet.stopped is not None:
        return "retired" if sheet.retired else "dead"
    if not sheet.infections:
        return "carrier" if sheet.carried else "well"
    return "ill" if any(one.stage for one in sheet.infections) else "incubating"


def _searched_text(game: Game, who: str) -> str:
    profile = game.state.profiles[who]
    sheet = game.state.sheets[who]
    diseases = [infection.disease.name for infection in (*sheet.infections, *sheet.carried)]
    return " ".join([profile.name, profile.group, profile.notes, *diseases])
