"""Plays the story onto a state, an event at a time. It never rolls, reads no clock and cannot fail."""

from collections.abc import Mapping
from typing import cast

from msgspec import Struct, field
from msgspec.structs import replace

from diseases import events
from diseases.engine.dispatcher import Dispatcher
from diseases.engine.journal import Journal
from diseases.engine.journey import Journey
from diseases.engine.state import State
from diseases.engine.story import Story
from diseases.engine.town import Passing
from diseases.engine.walker import Walker
from diseases.events import PLANS_EXACT, records
from diseases.events.errors import Invalid
from diseases.rules import steps
from diseases.rules.scenes import Scene, set_scene
from diseases.rules.sheets import Profile
from diseases.rules.system import System


class Checkpoint(Struct, frozen=True):
    state: State
    journal: Journal = field(default_factory=Journal)
    position: int = 0  # The story is played up to this seq.
    read: int = 0  # The highest seq that it depends on, rolls included.


class Replay:
    """A working copy of a checkpoint, which `checkpoint` freezes again. Do not play on after that."""

    def __init__(self, system: System, story: Story, start: Checkpoint) -> None:
        state = start.state
        self.system = system
        self.story = story
        self.journal = start.journal.copy()
        self.walker = Walker(system, story, self.journal, start.read)
        self.dispatcher = Dispatcher(state, self.walker)
        self.revision = state.revision
        self.settings = state.settings
        self.clock = state.clock
        self.scenes = state.scenes
        self.journey = state.journey
        self.asleep = state.asleep
        self.passing = state.passing
        self.town = state.town
        self.latest = state.latest
        # Scenes keep these two, so they are replaced and never changed.
        self.library = state.library
        self.everyone = state.everyone
        # Copied at its first change.
        self.profiles = state.profiles
        self._own_profiles: dict[str, Profile] | None = None

    def checkpoint(self, position: int) -> Checkpoint:
        state = State(
            settings=self.settings,
            revision=self.revision,
            clock=self.clock,
            scenes=self.scenes,
            journey=self.journey,
            asleep=self.asleep,
            passing=self.passing,
            town=self.town,
            latest=self.latest,
            library=self.library,
            profiles=self.profiles,
            everyone=self.everyone,
            sheets=self.dispatcher.sheets,
            stirring=self.dispatcher.stirring,
            queues=self.dispatcher.queues,
            stops=self.dispatcher.stops,
            revealed=self.dispatcher.revealed,
            unsettled=self.dispatcher.unsettled,
        )
        return Checkpoint(state, self.journal, position, max(position, self.walker.read))

    def play(self, seq: int) -> None:
        event = cast("events.Happening", self.story.event(seq))
        self.scenes += 1
        already = self.journey.rested if self.journey and self._is_planned(seq) else 0
        scene = set_scene(
            seq, self.scenes, event, self.clock, self.revision, self.settings, self.library, self.everyone, already
        )
        self.journal.meanings.put(seq, scene)
        if not self._apply(scene):
            self.journal.mark_unused(scene)

    def _is_planned(self, seq: int) -> bool:
        """Time that is left standing when its `plan` or `continue` is undone is as if passed by hand."""
        leg = self.story.log.leg_of(seq)
        return leg is not None and (self.revision < PLANS_EXACT or leg not in self.story.undone)

    def _apply(self, scene: Scene) -> bool:
        """Say whether the event makes sense here. The commonest come first."""
        event = scene.event
        match event:
            case events.Stretch():
                self._pass_time(scene, event)
            case events.Gathering() | events.Personal():
                return self._deliver(scene)
            case events.Lapse():
                return self._lapse(scene, event)
            case events.CharacterChange():
                return self._change_character(scene, event)
            case events.Character():
                return self._add_character(event)
            case events.Disease():
                self._write_disease(event)
            case events.PlanControl():
                return self._control_plan(scene, event)
            case events.Order():
                self.town = self.town.with_order(event, self.clock)
                self._reach_nobody(scene)
            case events.News() | events.Note(public=True):
                self.latest = {**self.latest, event.type: scene.seq}
            case events.SettingsChange():
                return self._change_settings(event.changes)
            case events.Campaign():
                self.revision = event.revision
                return self._change_settings(event.settings)
            case events.Revision():
                self.revision = event.revision
        return True

    def _pass_time(self, scene: Scene, stretch: events.Stretch) -> None:
        self.asleep = 0
        self.passing = Passing(scene) if stretch.in_parts else None
        if self.journey and self._is_planned(scene.seq):
            plan = self.journey.plan
            if self.passing and plan.kind == "outbreak":
                self.passing = Passing(scene, frozenset(plan.characters), plan.meetings)
            if isinstance(stretch, events.Rest) and self.journey.has_nights and scene.revision >= PLANS_EXACT:
                self.asleep = (scene.already + stretch.duration.seconds) % self.system.night(self.settings)
            self.journey = self.journey.after(stretch, scene.order)
        elif self.journey:
            self.journey = self.journey.interrupted()
        if not self.passing:
            self._move_clock(scene)

    def _lapse(self, scene: Scene, lapse: events.Lapse) -> bool:
        """If its stretch has been undone or shortened, it and the draws that follow it may find nothing to be in."""
        if self.passing is None:
            return False
        whole = self.passing.scene
        end = whole.end if lapse.until is None else whole.start + lapse.until
        if lapse.until is None or end > whole.end:
            self.passing = None
        if (end := min(end, whole.end)) > self.clock:
            already = whole.already + self.clock - whole.start
            part = replace(
                scene, end=end, cast=self.everyone, resting=whole.resting, strenuous=whole.strenuous, already=already
            )
            self.journal.meanings.put(scene.seq, part)
            self._move_clock(part)
        return True

    def _move_clock(self, scene: Scene) -> None:
        self.clock = scene.end
        self.dispatcher.pass_time(scene)

    def _deliver(self, scene: Scene) -> bool:
        event = scene.event
        disease = event.main_disease()
        if scene.is_by_order:
            cast = self.town.allowed(scene, self.profiles, self.passing) if self.passing else ()
            scene = replace(scene, cast=cast, company=self.passing.outbreak if self.passing else ())
            self.journal.meanings.put(scene.seq, scene)
        if not scene.cast or (disease is not None and disease not in self.library):
            return False
        if isinstance(event, events.Care) and len(scene.cast) < len(event.names()):
            return False
        if isinstance(event, events.Exposure) and not event.drawn:
            self.latest = {**self.latest, event.type: scene.seq}
        elif isinstance(event, events.Reveal):
            self.dispatcher.show_early(event)
        self.dispatcher.deliver(scene)
        return True

    def _write_disease(self, disease: events.Disease) -> None:
        if self.library.get(disease.id, disease).name != disease.name:
            self.journal.renamed |= {disease.id}
        self.library = {**self.library, disease.id: disease}

    def _add_character(self, event: events.Character) -> bool:
        if event.id in self.profiles:
            return False
        self._write_profile(event.id, Profile(event.name, event.group, event.auto_roll, event.notes))
        sheet = steps.write_traits(self.system.sheet_class(id=event.id), event)
        self.dispatcher.put(self.system.edited(sheet, self.clock))
        return True

    def _change_character(self, scene: Scene, event: events.CharacterChange) -> bool:
        if not scene.cast:
            return False
        who = event.character
        given = event.given()
        at_once = {name: value for name, value in given.items() if name in steps.PROFILE_FIELDS}
        if at_once:
            self._write_profile(who, replace(self.profiles[who], **at_once))
        if len(at_once) < len(given):
            return self._deliver(scene)
        self._reach_nobody(scene)
        return True

    def _write_profile(self, who: str, profile: Profile) -> None:
        if self._own_profiles is None:
            self.profiles = self._own_profiles = dict(self.profiles)
        self._own_profiles[who] = profile
        self.everyone = self.everyone.insert(who, profile)

    def _control_plan(self, scene: Scene, event: events.PlanControl) -> bool:
        if isinstance(event, events.Plan):
            self.journey = Journey.begin(event, scene.seq, scene.order, self.journey, self.asleep)
            self._reach_nobody(scene)
            return True
        if self.journey is None:
            return False
        self.journal.plans.put(scene.seq, self.journey.seq)
        self.journey = self.journey.outer if isinstance(event, events.Halt) else self.journey.resumed(scene.order)
        return True

    def _change_settings(self, changes: Mapping[str, object]) -> bool:
        try:
            self.settings = records.merged(self.settings, changes)
        except Invalid:
            return False
        return True

    def _reach_nobody(self, scene: Scene) -> None:
        """The event is done at once, even if those whom it names are waiting."""
        self.journal.meanings.put(scene.seq, replace(scene, cast=()))
