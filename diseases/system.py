"""What a rule system must say. It knows nothing of the log, undo or waiting."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Generic, TypeVar

from diseases import durations, events, sheets
from diseases.events import Event, Stage
from diseases.scenes import Scene
from diseases.turn import Turn
from diseases.vocabulary import Vocabulary

S = TypeVar("S", bound=sheets.Sheet)
I = TypeVar("I", bound=sheets.Infection)  # noqa: E741


class System(ABC, Generic[S, I]):
    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    care_needs: ClassVar[str]  # Tells the GM why a treatment would be unused.
    epidemic: ClassVar[str]  # The starter disease that its demo campaign spreads.
    vocabulary: ClassVar[Vocabulary]
    settings: ClassVar[events.Settings]  # Its default house rules.
    sheet_class: type[S]
    infection_class: type[I]
    # The scores that a typical character's hardiness is measured by, for weak, typical and hardy.
    specimens: ClassVar[tuple[float, float, float]]
    # The kinds of check for which a table may type a total in place of faces.
    totals: ClassVar[frozenset[str]] = frozenset()
    counts_exertion: ClassVar[bool] = False

    # What happens

    @abstractmethod
    def expose(self, sheet: S, dose: I, turn: Turn) -> S:
        """A living character who is not immune meets a disease. `dose` is the infection they would get."""

    @abstractmethod
    def due(self, sheet: S, scene: Scene, now: int) -> int | None:
        """When the next thing happens to an infected character, for whom `now` has been played."""

    @abstractmethod
    def tick(self, sheet: S, turn: Turn) -> S:
        """Play the one thing that is due at `turn.now`."""

    def spend(self, sheet: S, scene: Scene) -> S:
        """Remember how an infected character spent a stretch of time, once all that was due in it is played."""
        return sheet

    @abstractmethod
    def act(self, sheet: S, event: Any, turn: Turn) -> S | None:
        """Play one of the system's own events, such as a treatment. None means that its conditions fail."""

    @abstractmethod
    def set_stage(self, sheet: S, infection: I, stage: int, turn: Turn) -> S:
        """Put one of the sheet's infections at a stage, by the GM's ruling."""

    def rule(self, sheet: S, ruling: Any) -> S | None:
        """Apply the system's own fields of a ruling. None means that it had nothing to change."""
        return None

    def cure(self, sheet: S, infection: I, turn: Turn) -> S:
        return turn.recover(sheet, infection)

    def postpone(self, infection: I, seconds: int) -> I:
        """Move an infection's timers on by the time that its host was dead or retired."""
        return infection

    # What others can tell

    def stages(self, disease: Any) -> Sequence[Stage]:
        stages: Sequence[Stage] = disease.stages
        return stages

    def symptoms(self, infection: I) -> str:
        return self.stages(infection.disease)[infection.stage - 1].effects if infection.stage else ""

    def stage_name(self, stage: int) -> str:
        return f"Stage {stage}" if stage else "No symptoms yet"

    def contagious(self, infection: I) -> bool:
        return infection.stage > 0 and self.stages(infection.disease)[infection.stage - 1].contagious

    def shows(self, infection: I) -> bool:
        """Whether a secret infection has made itself felt."""
        return infection.stage > 0

    @abstractmethod
    def next_check(self, infection: I) -> int | None:
        """When its next check or change is due. None means at the next rest."""

    @abstractmethod
    def hardiness(self, disease: Any) -> str:
        """The score that resists this disease."""

    def sheet_facts(self, sheet: S, *, to_players: bool) -> Mapping[str, Any]:
        return {}

    def infection_facts(self, infection: I) -> Mapping[str, Any]:
        """Its own fields, which players see too once the disease is named."""
        return {}

    # How days are spent

    def night(self, settings: Any) -> int:
        """The length of a night's rest."""
        return 8 * durations.HOUR

    def bed_rest(self, settings: Any, patients: tuple[str, ...]) -> events.Rest:
        """One step of a stay in bed. A carer tries once in each."""
        return events.Rest(duration=durations.of(durations.DAY), characters=patients)

    def care(self, patient: S, carer: str) -> Sequence[Event]:
        """What a carer would usefully try now, going only by what players can see."""
        return ()

    @property
    def has_carers(self) -> bool:
        return issubclass(self.vocabulary.types["treatment"], events.Care)


AnySystem = System[Any, Any]
