"""What a rule system must say. It knows nothing of the log, undo or waiting."""

from abc import ABC, abstractmethod
from collections.abc import Container, Iterable, Sequence
from functools import cached_property
from importlib import resources
from typing import ClassVar, Generic, Self

from msgspec import Struct
from msgspec.structs import replace
from typing_extensions import TypeVar

from diseases import events
from diseases.events import disease_files
from diseases.events.codec import Codec
from diseases.events.field_specs import fields_of
from diseases.rules.check_kinds import PERIOD, CheckKind
from diseases.rules.scenes import Scene, SettingsT
from diseases.rules.sheets import InfectionT, SheetT
from diseases.rules.turn import Turn
from diseases.values import durations

DiseaseT = TypeVar("DiseaseT", bound=events.Disease, default=events.Disease)


class Facts(Struct, frozen=True):
    """What a system shows of a sheet or an infection, beyond what all systems do. The API gives each field by name."""

    def among(self, known: Container[str]) -> Self:
        """For a player who knows only of these characters. Override it if a field names any."""
        return self


class Hardiness(Struct, frozen=True):
    """Values of the score that resists a disease, for the odds that the library shows."""

    weak: float
    typical: float
    hardy: float


class System(ABC, Generic[SheetT, InfectionT, DiseaseT, SettingsT]):
    name: ClassVar[str]  # Also that of its module, its starter diseases' file and its template.
    title: ClassVar[str]
    summary: ClassVar[str]
    epidemic: ClassVar[str]  # The starter disease that its demo campaign spreads.
    # Its versions of common events, and the events that only it has.
    own_events: ClassVar[Sequence[type[events.Event]]]
    check_kinds: ClassVar[Sequence[CheckKind]]
    hardiness: ClassVar[Hardiness]
    counts_exertion: ClassVar[bool] = False  # Whether dialogs should ask who exerts themselves.
    counts_nights: ClassVar[bool] = False  # Whether a rest must last a `night` to count.
    settings: SettingsT  # Its default house rules.
    # Its subclasses, of which replay makes new ones.
    sheet_class: type[SheetT]
    infection_class: type[InfectionT]

    # What happens

    @abstractmethod
    def expose(self, sheet: SheetT, dose: InfectionT, turn: Turn[SheetT, SettingsT]) -> SheetT:
        """A living character who is not immune meets a disease. `dose` is the infection they would get."""

    def infects(self, sheet: SheetT, dose: InfectionT, turn: Turn[SheetT, SettingsT]) -> bool:
        """Ask what `expose` asks of someone who does not have the disease, and say whether they would catch it."""
        others = tuple(one for one in sheet.infections if one.disease.id != dose.disease.id)
        return self.expose(replace(sheet, infections=others), dose, turn).infection(dose.disease.id) is not None

    def expose_unaware(self, sheet: SheetT, dose: InfectionT, turn: Turn[SheetT, SettingsT]) -> SheetT:
        """Openly expose someone whose player does not know that they have the disease, or are immune to it.

        They are checked like anyone else. If that would have infected them, what they had comes to light.
        """
        if not self.infects(sheet, dose, turn):
            return sheet
        sheet = sheet.brought_to_light(dose.disease.id)
        if sheet.is_immune(dose.disease.id, turn.now):
            return sheet
        return self.expose(self.on_reveal(sheet), dose, turn)

    def on_reveal(self, sheet: SheetT) -> SheetT:
        """An illness of theirs has just been named: let go of whatever else was kept from their player with it."""
        return sheet

    @abstractmethod
    def due(self, sheet: SheetT, scene: Scene[SettingsT], now: int) -> int | None:
        """When the next thing happens to a character who `feels_time`, and for whom `now` has been played."""

    @abstractmethod
    def tick(self, sheet: SheetT, turn: Turn[SheetT, SettingsT]) -> SheetT:
        """Play the one thing that is due at `turn.now`."""

    def spend(self, sheet: SheetT, scene: Scene[SettingsT]) -> SheetT:
        """Remember how such a character spent a stretch of time, once all that was due in it is played."""
        return sheet

    @abstractmethod
    def act(self, sheet: SheetT, event: events.Happening, turn: Turn[SheetT, SettingsT]) -> SheetT | None:
        """Play one of the events that only this system has. None means that its conditions fail.

        The character may be dead, since some events, such as an autopsy, are for the dead.
        """

    @abstractmethod
    def set_stage(self, sheet: SheetT, infection: InfectionT, stage: int, turn: Turn[SheetT, SettingsT]) -> SheetT:
        """Put one of the sheet's infections at a stage, by the GM's ruling. At a fatal stage the sheet must `die`."""

    def rule(self, sheet: SheetT, ruling: events.Ruling) -> SheetT | None:
        """Apply the system's own fields of a ruling. None means that it had nothing to change."""
        return None

    def cure(self, sheet: SheetT, infection: InfectionT, turn: Turn[SheetT, SettingsT]) -> SheetT:
        """End one infection by the GM's `cure`."""
        return turn.recover(sheet, infection)

    def postpone(self, sheet: SheetT, seconds: int) -> SheetT:
        """Move every timer on by the time that the character was dead or retired."""
        return sheet

    # What others can tell

    @abstractmethod
    def stages(self, disease: DiseaseT) -> Sequence[events.Stage]:
        """From stage 1 up."""

    def stage_of(self, infection: InfectionT) -> events.Stage | None:
        """The stage that it is at, unless that is stage 0."""
        if not infection.stage:
            return None
        return self.stages(infection.disease)[infection.stage - 1]  # type: ignore[arg-type]  # It is this system's.

    def symptoms(self, infection: InfectionT) -> str:
        """What its sufferer reads, even while it is an unknown illness."""
        stage = self.stage_of(infection)
        return stage.effects if stage else ""

    def stage_name(self, stage: int) -> str:
        """As the ladder and the history call it."""
        return f"Stage {stage}" if stage else "No symptoms yet"

    def contagious(self, infection: InfectionT) -> bool:
        """Whether a contact passes it on."""
        stage = self.stage_of(infection)
        return stage is not None and stage.contagious

    def has_taken_hold(self, infection: InfectionT) -> bool:
        """Whether it is a case, and no longer an exposure that may yet be resisted."""
        return True

    def killer(self, dead: SheetT) -> InfectionT | None:
        """The infection that they have just died of, if any."""
        for infection in dead.infections:
            stage = self.stage_of(infection)  # type: ignore[arg-type]  # It is this system's.
            if stage and stage.fatal:
                return infection  # type: ignore[return-value]
        return None

    def shows(self, infection: InfectionT) -> bool:
        """Whether a secret infection has made itself felt."""
        return infection.stage > 0

    @abstractmethod
    def next_check(self, infection: InfectionT) -> int | None:
        """When its next check or change is due. None means at the next rest."""

    @abstractmethod
    def resisting_score(self, disease: DiseaseT) -> str:
        """The name of the score that resists this disease."""

    def sheet_facts(self, sheet: SheetT, *, to_players: bool) -> Facts:
        """What cards, sheets and the API show. With `to_players` it must betray no secret."""
        return Facts()

    def infection_facts(self, infection: InfectionT) -> Facts:
        """Players see these too, once the disease is named."""
        return Facts()

    # How days are spent

    def night(self, settings: SettingsT) -> int:
        """The length of a night's rest."""
        return 8 * durations.HOUR

    def bed_rest(self, settings: SettingsT, patients: tuple[str, ...]) -> events.Rest:
        """One step of a stay in bed. A carer tries once in each, and no more often in any other plan."""
        return events.Rest(duration=durations.of(durations.DAY), characters=patients)

    # What care it offers

    def useful_care(self, patient: SheetT, carer: str) -> Sequence[events.Care]:
        """What a carer would try now, in order, going only by what players can see. Plans and odds follow it."""
        return ()

    def offered_care(self, patient: SheetT, carer: str) -> Sequence[events.Care]:
        """What the carer's player has buttons for."""
        return self.useful_care(patient, carer) if patient.alive else ()

    def care_skill(self, carer: SheetT) -> float:
        """How good a carer someone is. A dialog suggests the best."""
        return 0

    # What follows from the above

    @cached_property
    def codec(self) -> Codec:
        return Codec(self.name, self.own_events)

    @cached_property
    def starters(self) -> list[events.Disease]:
        file = resources.files("diseases.systems") / f"{self.name}.toml"
        return disease_files.read(self.codec, file.read_text("utf-8"))

    @cached_property
    def has_carers(self) -> bool:
        return any(issubclass(cls, events.Care) for cls in self.own_events)

    def check_kind(self, name: str) -> CheckKind:
        """An imported log may name a kind that the system does not have."""
        for kind in (*self.check_kinds, PERIOD):
            if kind.name == name:
                return kind
        return CheckKind(name, "A check for {}")

    def score_names(self, library: Iterable[DiseaseT]) -> list[str]:
        """The scores to ask for in a new character."""
        for spec in fields_of(self.codec.version_of(events.Character)):
            if spec.kind == "scores":
                resisting = [self.resisting_score(disease) for disease in library]
                return list(spec.only_scores or dict.fromkeys([*resisting, *spec.usual_scores]))
        return []
