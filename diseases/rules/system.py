"""What a rule system must say. It knows nothing of the log, undo or waiting."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from importlib import resources
from typing import ClassVar

from msgspec import Struct
from msgspec.structs import replace

from diseases import events
from diseases.events import disease_files
from diseases.events.codec import Codec
from diseases.events.field_specs import fields_of
from diseases.rules.check_kinds import BONUS, DAMAGE, PERIOD, CheckKind
from diseases.rules.facts import Facts
from diseases.rules.nights import NIGHT
from diseases.rules.scenes import Scene
from diseases.rules.sheets import Infection, Sheet
from diseases.rules.turn import Turn
from diseases.values import durations


class Hardiness(Struct, frozen=True):
    """Values of the score that resists a disease, for the odds that the library shows."""

    weak: float
    typical: float
    hardy: float
    traits: Mapping[str, object] = {}  # The rest of their sheets, where it matters.
    remark: str = ""  # The same in words.


class System[
    SheetT: Sheet = Sheet,
    InfectionT: Infection = Infection,
    DiseaseT: events.Disease = events.Disease,
    SettingsT: events.Settings = events.Settings,
](ABC):
    name: ClassVar[str]  # Also that of its module, its starter diseases' file and its template.
    title: ClassVar[str]
    summary: ClassVar[str]
    epidemic: ClassVar[str]  # The starter disease that its demo campaign spreads.
    # Its versions of common events, and the events that only it has.
    own_events: ClassVar[Sequence[type[events.Event]]]
    check_kinds: ClassVar[Sequence[CheckKind]]
    hardiness: ClassVar[Hardiness]
    notice: ClassVar[str] = ""  # What a licence has the library say of its starter diseases.
    save: ClassVar[str] = "save"  # What its players call a roll to resist a disease.
    counts_exertion: ClassVar[bool] = False  # Whether dialogs should ask who exerts themselves.
    counts_nights: ClassVar[bool] = False  # Whether a rest must last a `night` to count.
    editions: ClassVar[Sequence[int]] = ()  # If a new campaign must choose its setting `edition`.
    # Each is one click in the dialog for a modifier.
    usual_modifiers: ClassVar[Sequence[events.Preset]] = (
        {"name": "Tonic", "bonus": 2, "duration": "1 day"},
        {"name": "Blessing", "bonus": 1, "duration": "1 day"},
        {"name": "Squalor", "bonus": -2},
    )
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

    def adds_up(self, dose: InfectionT) -> bool:
        """Whether another dose calls for a check of someone who has the disease, and can move its stage."""
        return False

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
        """Remember how such a character spent a stretch of time, once all that was due in it is played.

        This is no step, so it must change neither their symptoms nor the care that they can be given.
        """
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
        """Move every moment that the sheet keeps: on, for someone who was dead or retired, or back, in a forecast."""
        return sheet

    def edited(self, sheet: SheetT, now: int) -> SheetT:
        """Apply what follows from the fields that the GM has just given a living character, even their death."""
        return sheet

    def revive(self, sheet: SheetT, turn: Turn[SheetT, SettingsT]) -> SheetT:
        """Someone brought back from a deadly stage is at the worst stage below it, or cured if there is none."""
        infection: InfectionT
        for infection in sheet.infections:  # type: ignore[assignment]  # They are this system's.
            reached = self.stages(infection.disease)[: infection.stage]  # type: ignore[arg-type]  # So is this.
            if reached and self.is_deadly(reached[-1]):
                bearable = [number for number, stage in enumerate(reached, 1) if not self.is_deadly(stage)]
                sheet = (
                    self.set_stage(sheet, infection, bearable[-1], turn)
                    if bearable
                    else self.cure(sheet, infection, turn)
                )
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

    def is_deadly(self, stage: events.Stage) -> bool:
        return stage.fatal

    def killer(self, dead: SheetT) -> InfectionT | None:
        """The infection that they have just died of, if any."""
        for infection in dead.infections:
            stage = self.stage_of(infection)  # type: ignore[arg-type]  # It is this system's.
            if stage and self.is_deadly(stage):
                return infection  # type: ignore[return-value]
        return None

    def shows(self, infection: InfectionT) -> bool:
        """Whether a secret infection has made itself felt."""
        return infection.stage > 0

    @abstractmethod
    def next_check(self, infection: InfectionT) -> int | None:
        """When its next check or change is due. None means at the next rest."""

    def tells_next_check(self, infection: InfectionT, *, to_players: bool) -> bool:
        """Before symptoms, the next thing due is the end of an incubation, which only the GM knows."""
        return infection.stage > 0 or not to_players

    def beat(self, infection: InfectionT) -> int:
        """Roughly the time between its checks. The table's buttons and the span of the odds suit that."""
        return durations.DAY

    def deals_damage(self, infection: InfectionT) -> bool:
        """Whether its present stage did as it began."""
        return False

    @abstractmethod
    def resisting_score(self, disease: DiseaseT) -> str:
        """The name of the score that resists this disease."""

    def hardiness_against(self, disease: DiseaseT) -> Hardiness:
        return self.hardiness

    def sheet_facts(self, sheet: SheetT, settings: SettingsT, *, to_players: bool) -> Facts:
        """What cards, sheets and the API show. With `to_players` it must betray no secret."""
        return Facts()

    def infection_facts(self, infection: InfectionT) -> Facts:
        """Players see these too, once the disease is named."""
        return Facts()

    # How days are spent

    def night(self, settings: SettingsT) -> int:
        """The length of a night's rest."""
        return NIGHT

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

    def can_tend(self, carer: SheetT) -> bool:
        return carer.stopped is None

    def is_treatable(self, infection: InfectionT) -> bool:
        """Whether the GM has a button to treat it."""
        return True

    def care_skill(self, carer: SheetT) -> float:
        """How good a carer someone is. A dialog suggests the best."""
        return 0

    # What follows from the above

    @cached_property
    def codec(self) -> Codec:
        return Codec(self.name, self.own_events)

    @cached_property
    def starters(self) -> list[events.Disease]:
        return self.read_starters(self.name)

    def starters_for(self, settings: SettingsT) -> Sequence[events.Disease]:
        """For a campaign that begins with these house rules."""
        return self.starters

    def read_starters(self, name: str) -> list[events.Disease]:
        file = resources.files("diseases.systems") / f"{name}.toml"
        return disease_files.read(self.codec, file.read_text("utf-8"))

    def noticed(self, sheet: SheetT) -> SheetT:
        """With each infection that has just come to light given its number."""
        for infection in sheet.infections:
            if not infection.seen and (infection.named or self.shows(infection)):  # type: ignore[arg-type]  # Its own.
                sheet = replace(sheet, illnesses=sheet.illnesses + 1)
                sheet = sheet.swap(infection, replace(infection, seen=sheet.illnesses))
        return sheet

    @cached_property
    def has_carers(self) -> bool:
        return any(issubclass(cls, events.Care) for cls in self.own_events)

    @cached_property
    def has_damage(self) -> bool:
        """It is only told, so no odds count it."""
        return DAMAGE in self.check_kinds

    def check_kind(self, name: str) -> CheckKind:
        """An imported log may name a kind that the system does not have."""
        for kind in (*self.check_kinds, PERIOD, BONUS):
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
