"""The events that add a character and change their sheet."""

from dataclasses import fields
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, cast

from pydantic import Field
from pydantic.fields import FieldInfo

from diseases.events import records
from diseases.events.base import Happening, Named, Visibility
from diseases.events.dialogs import Dialog
from diseases.events.errors import Invalid
from diseases.events.narration import Narrator, PlayerNarrator
from diseases.events.wording import aside, values
from diseases.values.fields import MOST_DISEASES, CharacterId, DiseaseId, Label, Prose, schema, worded

_NOT_TRAITS = frozenset({"type", "before", "id", "character"})


@cache
def _traits_of(cls: Any) -> list[str]:
    return [field.name for field in fields(cls) if field.name not in _NOT_TRAITS]


@schema
class Trait(Happening):
    """An event whose fields are written onto a character."""

    def given(self) -> dict[str, object]:
        return {
            name: value for name in _traits_of(cast("Any", type(self))) if (value := getattr(self, name)) is not None
        }

    def check_as_typed(self) -> None:
        for field, value in self.given().items():
            numbers = (
                [one for one in value if isinstance(one, str) and one.isdecimal()] if isinstance(value, tuple) else []
            )
            if numbers and field != "immune":
                raise Invalid(f"{field}: give each one a name, with commas between. “{numbers[0]}” would count as one.")

    def diseases(self) -> tuple[str, ...]:
        return getattr(self, "immune", None) or ()

    def visibility(self) -> Visibility:
        is_only_notes = not isinstance(self, Named) and self.given().keys() == {"notes"}
        return Visibility.NOBODY if is_only_notes else Visibility.SUBJECTS

    def sentence(self, narrator: Narrator) -> str:
        return self._sentence_without((), narrator)

    def sentence_for_players(self, narrator: PlayerNarrator) -> str:
        return self._sentence_without(("notes",), narrator)

    def _sentence_without(self, unsaid: tuple[str, ...], narrator: Narrator) -> str:
        raise NotImplementedError


@schema
class Character(Named, Trait):
    type: Literal["character"] = "character"
    group: Label = Field(default="", description="Such as Villagers. Leave it empty for the party.")
    auto_roll: bool = Field(
        default=False, title="The server rolls for them", description="For villagers and absent players."
    )
    immune: Annotated[tuple[DiseaseId, ...], Field(max_length=MOST_DISEASES)] = Field(
        default=(), title="Immune by nature", json_schema_extra=worded(when_empty="nothing")
    )
    notes: Prose = Field(default="", description="For the GM only. Searches read them.")

    dialog: ClassVar[Dialog] = Dialog("Add a character", "Add")

    def subjects(self) -> tuple[str, ...]:
        return (self.id,)

    def _sentence_without(self, unsaid: tuple[str, ...], narrator: Narrator) -> str:
        return f"{self.name} joins the story{aside(self, narrator, 'name', *unsaid)}"


@schema
class CharacterChange(Trait):
    """Each system's version also has every field of its `character`, all optional."""

    type: Literal["character_change"] = "character_change"
    character: CharacterId
    alive: bool | None = None
    retired: bool | None = Field(default=None, title="Retired from play")

    def __post_init__(self) -> None:
        if not self.given():
            raise ValueError("give at least one field to change")

    def names(self) -> tuple[str, ...]:
        return (self.character,)

    def _sentence_without(self, unsaid: tuple[str, ...], narrator: Narrator) -> str:
        is_renamed = "name" in self.given()
        who = narrator.former_name(self.character) if is_renamed else narrator.character(self.character)
        changed = {name: value for name, value in records.dump(self).items() if name not in (*_NOT_TRAITS, *unsaid)}
        if changed.keys() == {"alive"}:
            return f"{who} is brought back to life" if self.alive else f"{who} is recorded as dead"
        if changed.keys() == {"auto_roll"}:
            return f"The server rolls for {who} from now on" if changed["auto_roll"] else f"{who}’s player is back"
        if changed.keys() == {"group"}:
            return f"{who} moves to {changed['group'] or 'the party'}"
        if changed.keys() == {"retired"}:
            return f"{who} retires from play" if self.retired else f"{who} returns to play"
        return f"{who}’s sheet changes: {values(type(self), changed, narrator)}"


def change_schema(character: type[Character]) -> type[CharacterChange]:
    """Derive `character_change` from a system's `character`, so that each field is written once."""
    infos: dict[str, FieldInfo] = vars(character)["__pydantic_fields__"]
    annotations = {}
    defaults: dict[str, object] = {}
    for name, info in infos.items():
        if name not in _NOT_TRAITS:
            annotations[name] = info.rebuild_annotation() | None
            defaults[name] = Field(
                default=None,
                title=info.title,
                description=info.description,
                examples=info.examples,
                json_schema_extra=info.json_schema_extra,
            )
    namespace = {"__annotations__": annotations, "__module__": character.__module__, **defaults}
    return schema(type(f"{character.__name__}Change", (CharacterChange,), namespace))
