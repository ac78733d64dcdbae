"""What every template of a campaign is handed as `page`. It holds nothing of the game."""

from collections.abc import Mapping
from functools import lru_cache

from msgspec import Struct

from campaign.models import Campaign
from campaign.web.addresses import query_string, url


class Page(Struct, frozen=True):
    campaign: Campaign
    query: Mapping[str, str] = {}  # The parameters in its address.
    characters: tuple[str, ...] = ()  # Whose player is looking, or is being looked as.
    as_of: int | None = None  # If it shows the past.

    @property
    def editable(self) -> bool:
        return not (self.as_of or self.campaign.archived)

    @property
    def system_macros(self) -> str:
        return f"systems/{self.campaign.rules}.html"

    def url(self, name: str, /, *args: object, **query: object) -> str:
        """One of the campaign's addresses."""
        return url(name, self.campaign.id, *args, **query)

    def changed(self, **changes: object) -> str:
        """This page's address with some parameters changed or, given None, dropped."""
        return f"?{query_string(**{**self.query, **changes})}"

    @property
    def showing_all(self) -> str:
        """The address of a sheet with its lists in full."""
        return _showing_all(self.characters, self.as_of)

    def event_url(self, seq: int) -> str:
        return f"{self.url('history', at=seq)}#event-{seq}"


@lru_cache(1024)
def _showing_all(characters: tuple[str, ...], as_of: int | None) -> str:
    return "?" + query_string(as_of=as_of, all=1, **{"as": ",".join(characters)})
