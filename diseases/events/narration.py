"""What an event is handed to put itself into words."""

from collections.abc import Sequence
from typing import Protocol


class Narrator(Protocol):
    """Turns the ids in an event into the names that a campaign has for them."""

    def character(self, who: str) -> str: ...

    def characters(self, ids: Sequence[str]) -> str: ...

    def former_name(self, who: str) -> str:
        """As it was just before the event."""

    def disease(self, disease: str) -> str: ...

    def stage(self, stage: int) -> str: ...

    def rules(self) -> str: ...

    def settings_schema(self) -> type: ...


class PlayerNarrator(Narrator, Protocol):
    """Speaks to one player, and can pick out the characters whom they know of."""

    def own(self, ids: Sequence[str]) -> list[str]: ...

    def in_party(self, ids: Sequence[str]) -> list[str]: ...
