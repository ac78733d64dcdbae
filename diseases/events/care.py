"""The shapes of care that systems share. A system lists those that it offers among its own events."""

from collections.abc import Collection, Iterable
from typing import ClassVar, Literal

from pydantic import Field

from diseases.events.base import Personal, Visibility
from diseases.events.dialogs import Dialog, Opener, Place
from diseases.events.narration import Narrator, PlayerNarrator
from diseases.events.wording import aside
from diseases.values.fields import CharacterId, DiseaseId, schema


@schema
class Care(Personal):
    """One character tends another. The carer rolls its checks, both wait for them, and the carer's player may do it."""

    carer: CharacterId | None = None  # To require one, a subclass writes `carer: CharacterId = Field()`.

    is_open_to_players: ClassVar[bool] = True
    skill: ClassVar[str] = ""  # The score by which a dialog suggests a carer, if not the system's usual one.

    def names(self) -> tuple[str, ...]:
        if self.carer is None or self.carer == self.character:
            return (self.character,)
        return (self.character, self.carer)

    def visibility(self) -> Visibility:
        return Visibility.SUBJECTS

    def repeats(self, tried: Iterable[Care], carers: Collection[str]) -> bool:
        """Whether one of these carers has already tried this kind of care on this patient."""
        return any(one.type == self.type and one.character == self.character and one.carer in carers for one in tried)


@schema
class Diagnosis(Care):
    type: Literal["diagnosis"] = "diagnosis"
    carer: CharacterId = Field()

    dialog: ClassVar[Dialog] = Dialog(
        "Diagnose", "Diagnose", buttons=(Opener("Diagnose", Place.CHARACTER, only=None, icon="stethoscope"),)
    )

    def sentence(self, narrator: Narrator) -> str:
        return f"{narrator.character(self.carer)} examines {narrator.character(self.character)}"

    def sentence_for_players(self, narrator: PlayerNarrator) -> str:
        return self.sentence(narrator)


@schema
class Treatment(Personal):
    """A treatment that nobody in particular gives."""

    type: Literal["treatment"] = "treatment"

    dialog: ClassVar[Dialog] = Dialog("Treat", "Treat", buttons=(Opener("Treat", Place.ILLNESS, only="treatable"),))

    def visibility(self) -> Visibility:
        return Visibility.SUBJECTS

    def sentence(self, narrator: Narrator) -> str:
        return self._who_is_treated(narrator) + aside(self, narrator)

    def sentence_for_players(self, narrator: PlayerNarrator) -> str:
        return self._who_is_treated(narrator)

    def _who_is_treated(self, narrator: Narrator) -> str:
        return f"{narrator.character(self.character)} is treated"


@schema
class CarerTreatment(Treatment, Care):
    """A treatment of one disease, which a carer may give."""

    disease: DiseaseId

    def sentence(self, narrator: Narrator) -> str:
        text = f"{self._who_is_treated(narrator)} for {narrator.disease(self.disease)}"
        return text + aside(self, narrator, "carer", "disease")

    def _who_is_treated(self, narrator: Narrator) -> str:
        if self.carer is None:
            return Treatment._who_is_treated(self, narrator)
        return f"{narrator.character(self.carer)} treats {narrator.character(self.character)}"
