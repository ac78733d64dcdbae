"""How one character's illness could go: the real rules, run over every outcome, merging equal sheets.

Every scene is played from the same moment, and the sheets' timers are wound back after it. So each day of a plan looks
like the last, and a step that has been run once need not be run again.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from msgspec import Struct
from msgspec.structs import replace

from diseases import events
from diseases.engine import plans
from diseases.engine.journey import Journey
from diseases.engine.state import State
from diseases.events.errors import Invalid
from diseases.forecast.branches import branches
from diseases.rules import steps
from diseases.rules.afflictions import later
from diseases.rules.scenes import Scene, set_scene
from diseases.rules.sheets import Sheet
from diseases.rules.steps import Progress
from diseases.rules.system import System
from diseases.values.durations import DAY

# Checks and steps that one forecast may run: about a second's worth.
WORK_LIMIT = 70_000
RECALLED_WORK = 0.1  # For a step that was run before.
# A poison with no end could go round for ever, ever less likely. Such a way is given up below this chance.
TOO_UNLIKELY = 1e-17


class Odds(Struct, frozen=True):
    recovered: float
    ill: float
    dead: float


class Ending(Struct, frozen=True, gc=False):
    """A way of no longer being ill."""

    at: int
    alive: bool
    was_a_case: bool  # Whether an infection had taken hold.


class Way(Struct, frozen=True, gc=False):
    """One way in which a step can go."""

    after: Progress
    chance: float
    has_crossed: bool  # From one of well, ill and dead to another.


class Setting(Struct, frozen=True):
    """A scene, and how the steps that have been run in it went."""

    scene: Scene
    ways: dict[Progress, list[Way]] = {}


Tried = frozenset[events.Care]


class TooMuchWork(Invalid):
    def __init__(self) -> None:
        super().__init__("There are too many ways this could go to count them all. Ask about a shorter span.")


class Forecast:
    """Every way in which things could go on from a state, with its probability."""

    def __init__(
        self,
        system: System,
        state: State,
        patient: Sheet,
        carer: Sheet | None = None,
        tried: Iterable[events.Care] = (),
    ) -> None:
        """`tried` is the care that has been given since time last passed, and so is not given again."""
        if carer and carer.id == patient.id:
            carer = None
        self.system = system
        self.state = state
        self.clock = state.clock
        self.carer = carer  # Only if that is someone else. They are taken to stay as they are.
        self.everyone = [patient.id, carer.id] if carer else [patient.id]
        self.work = 0.0
        # A way is dropped from here once nothing more can happen to the patient.
        self.patients: Mapping[Sheet, float] = {patient: 1.0}
        self.tried: Tried = frozenset(tried)
        self._settings: dict[tuple[events.Happening, int], Setting] = {}
        self._attempts: dict[tuple[Sheet, Tried], list[events.Care]] = {}
        self._gists: dict[Progress, Progress] = {}  # One of each, since the same object is the quickest to compare.
        # An ending that does not last, as when someone well falls ill, is taken back by a negative chance.
        self.endings: dict[Ending, float] = defaultdict(float)
        self._count_ending(patient, patient, state.clock, 1.0)

    # Reading it

    def odds(self, after: int | None = None) -> Odds:
        """So many seconds from the start, or else as far as the forecast has run."""
        moment = self.clock if after is None else self.state.clock + after
        ill = sum(chance for patient, chance in self.patients.items() if _is_ill(patient))
        recovered = dead = 0.0
        for ending, chance in self.endings.items():
            if ending.at > moment:
                ill += chance
            elif ending.alive:
                recovered += chance
            else:
                dead += chance
        return Odds(_probability(recovered), _probability(ill), _probability(dead))

    def every(self, step: int = DAY) -> list[Odds]:
        """Now, and at the end of each step."""
        span = self.clock - self.state.clock
        return [self.odds(min(after, span)) for after in range(0, span + step, step)]

    # Running it

    def follow(self, plan: events.Plan) -> None:
        journey: Journey | None = Journey.begin(plan, seq=0, order=0, paused=None, asleep=self.state.asleep)
        while journey:
            if plans.is_time_for_care(self.system, journey, self.state.settings):
                self._tend()
            stretch = plans.next_stretch(self.system, journey, self.state.settings, self.clock)
            self.play(stretch, journey.rested)
            journey = journey.after(stretch)

    def play(self, event: events.Happening, already: int = 0) -> None:
        setting = self._setting(event, already)
        seconds = setting.scene.end - setting.scene.start
        patients: dict[Sheet, float] = defaultdict(float)
        for sheet, chance in self._walk(setting).items():
            patients[self._wound_back(sheet, seconds)] += chance
        self.patients = patients
        self.tried = frozenset()
        self.clock += seconds

    def _wound_back(self, sheet: Sheet, seconds: int) -> Sheet:
        now = self.state.clock
        lasting = [one for one in sheet.modifiers if one.holds(now + seconds)]
        modifiers = tuple(replace(one, until=later(one.until, -seconds)) for one in lasting)
        immunities = tuple(replace(one, until=later(one.until, -seconds)) for one in sheet.immunities)
        return self.system.postpone(replace(sheet, modifiers=modifiers, immunities=immunities), -seconds).gist(now)

    def _tend(self) -> None:
        """Play the carer's attempts, one after another, until there is nothing more to try."""
        tended: dict[Sheet, float] = defaultdict(float)
        untended: Mapping[Tried, Mapping[Sheet, float]] = {self.tried: self.patients}
        while untended:
            next_round: dict[Tried, dict[Sheet, float]] = defaultdict(lambda: defaultdict(float))
            for tried, patients in untended.items():
                for patient, chance in patients.items():
                    if attempt := self._next_attempt(patient, tried):
                        self._try(attempt, patient, chance, next_round[tried | {attempt}])
                    else:
                        tended[patient] += chance
            untended = next_round
        self.patients = tended

    def _next_attempt(self, patient: Sheet, tried: Tried) -> events.Care | None:
        attempts = self._attempts.get((patient, tried))
        if attempts is None:
            attempts = plans.next_care(self.system, self.carer or patient, [patient], tried)
            self._attempts[patient, tried] = attempts
        return attempts[0] if attempts else None

    def _try(self, attempt: events.Care, patient: Sheet, chance: float, results: dict[Sheet, float]) -> None:
        start = Progress(patient, (attempt,), self.state.clock)
        for way in self._step(self._setting(attempt), start, chance, self.carer or patient):
            results[way.after.sheet] += chance * way.chance

    def _walk(self, setting: Setting) -> dict[Sheet, float]:
        """Take the patient's possible sheets through a scene in time order, so that equal ones meet and merge."""
        scene = setting.scene
        tasks = steps.tasks_of(self.system, scene)
        by_time: dict[int, dict[Progress, float]] = defaultdict(lambda: defaultdict(float))
        for sheet, chance in self.patients.items():
            by_time[scene.start][Progress(sheet, tasks, scene.start)] = chance
        through: dict[Sheet, float] = defaultdict(float)
        while by_time:
            for progress, chance in by_time.pop(min(by_time)).items():
                if chance < TOO_UNLIKELY or self._is_settled(progress):
                    continue
                for way in self._step(setting, progress, chance):
                    after = way.after
                    if after.finished:
                        through[after.sheet] += chance * way.chance
                    else:
                        by_time[after.now][after] += chance * way.chance
        return through

    def _step(self, setting: Setting, progress: Progress, chance: float, carer: Sheet | None = None) -> list[Way]:
        """Each way in which one step can go. Any endings among them are counted, with their share of `chance`."""
        ways = setting.ways.get(progress)
        if ways is None:
            ways = setting.ways[progress] = list(self._run(setting.scene, progress, carer))
        else:
            self._count_work(len(ways) * RECALLED_WORK)
        before = progress.sheet
        for way in ways:
            if way.has_crossed:
                self._count_ending(before, before, way.after.now, -chance * way.chance)
                self._count_ending(before, way.after.sheet, way.after.now, chance * way.chance)
        return ways

    def _run(self, scene: Scene, progress: Progress, carer: Sheet | None) -> Iterator[Way]:
        for branch in branches(self.system, scene, progress, carer):
            self._count_work(branch.checks or 1)
            after = replace(branch.progress, sheet=branch.progress.sheet.gist(branch.progress.now))
            yield Way(self._gists.setdefault(after, after), branch.chance, _has_crossed(progress.sheet, after.sheet))

    def _is_settled(self, progress: Progress) -> bool:
        sheet = progress.sheet
        return not progress.tasks and not (sheet.alive and sheet.feels_time())

    def _setting(self, event: events.Happening, already: int = 0) -> Setting:
        setting = self._settings.get((event, already))
        if setting is None:
            state = self.state
            scene = set_scene(
                0, 0, event, state.clock, state.revision, state.settings, state.library, self.everyone, already
            )
            setting = self._settings[event, already] = Setting(scene)
        return setting

    def _count_ending(self, before: Sheet, after: Sheet, now: int, chance: float) -> None:
        if not _is_ill(after):
            was_a_case = after.illnesses > 0 or any(map(self.system.has_taken_hold, before.infections))
            self.endings[Ending(self.clock + now - self.state.clock, after.alive, was_a_case)] += chance

    def _count_work(self, work: float) -> None:
        self.work += work
        if self.work > WORK_LIMIT:
            raise TooMuchWork


def _is_ill(sheet: Sheet) -> bool:
    return sheet.alive and bool(sheet.infections)


def _has_crossed(before: Sheet, after: Sheet) -> bool:
    """From one of well, ill and dead to another."""
    return before.alive != after.alive or bool(before.infections) != bool(after.infections)


def _probability(sum_of_chances: float) -> float:
    return min(1.0, max(0.0, sum_of_chances))
