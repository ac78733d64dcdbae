"""Exact odds: the real rules, run over every distinct outcome of every check, merging equal sheets."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from diseases import durations, events, plans, steps
from diseases.checks import Check, Verdict
from diseases.durations import DAY
from diseases.refusals import Invalid
from diseases.scenes import Scene, set_scene
from diseases.sheets import Sheet
from diseases.state import Journey
from diseases.system import AnySystem
from diseases.turn import Turn

T = TypeVar("T")
# Checks and steps that one forecast may run: about a second's worth.
WORK_LIMIT = 70_000
# The patient's sheet, then the carer's if that is someone else.
Party = tuple[Sheet, ...]


class Odds(NamedTuple):
    recovered: float
    ill: float
    dead: float


class TooMuchWork(Invalid):
    def __init__(self) -> None:
        super().__init__("There are too many ways this could go to count them all. Ask about a shorter span.")


class Forecast:
    """Every way in which one character's illness could go on from now, with its probability."""

    def __init__(
        self, system: AnySystem, settings: Any, clock: int, patient: Sheet, carer: Sheet | None = None
    ) -> None:
        self.system, self.settings, self.start, self.clock = system, settings, clock, clock
        self.patient, self.work = patient.id, 0
        party = (patient,) if carer is None or carer.id == patient.id else (patient, carer)
        self.everyone = [sheet.id for sheet in party]
        self.ill: dict[Party, float] = {party: 1.0}
        # By when it ended, whether they lived, and whether any illness had shown.
        self.ended: dict[tuple[int, bool, bool], float] = defaultdict(float)

    def odds(self, after: int | None = None) -> Odds:
        """So many seconds from the start, or else as far as the forecast has run."""
        moment = self.clock if after is None else self.start + after
        recovered, ill, dead = 0.0, sum(self.ill.values(), 0.0), 0.0
        for (at, alive, _), chance in self.ended.items():
            if at > moment:
                ill += chance
            elif alive:
                recovered += chance
            else:
                dead += chance
        return Odds(min(recovered, 1.0), min(ill, 1.0), min(dead, 1.0))

    def days(self) -> list[Odds]:
        """Now, and at the end of each day."""
        span = self.clock - self.start
        return [self.odds(min(after, span)) for after in range(0, span + DAY, DAY)]

    def play(self, event: events.Happening, library: Mapping[str, events.Disease] | None = None) -> None:
        scene = self._scene(event, library or {})
        tasks = steps.tasks_of(self.system, scene)
        by_carer: dict[Party, dict[Sheet, float]] = defaultdict(dict)
        for (patient, *carer), chance in self.ill.items():
            by_carer[tuple(carer)][patient] = chance
        self.ill = defaultdict(float)
        for carers, patients in by_carer.items():
            tending = (
                {(s,): p for s, p in self._spread(scene, tasks, {carers[0]: 1.0}).items()} if carers else {(): 1.0}
            )
            for patient, chance in self._spread(scene, tasks, patients).items():
                self._spend(len(tending) - 1)
                for after, carers_chance in tending.items():
                    self.ill[patient, *after] += chance * carers_chance
        self.clock = scene.end

    def follow(self, plan: events.Plan) -> None:
        journey = Journey(plan)
        while journey.left > 0:
            if plan.carer:
                self._tend(plan)
            passing = plans.passing(self.system, journey, self.settings, self.clock)
            self.play(passing)
            journey = replace(journey, done=journey.done + passing.duration.seconds)

    def _scene(self, event: Any, library: Mapping[str, events.Disease]) -> Scene:
        return set_scene(0, 0, event, self.clock, self.settings, library, self.everyone)

    def _tend(self, plan: events.Plan) -> None:
        todo: dict[tuple[Party, frozenset[events.Event]], float] = {(p, frozenset()): c for p, c in self.ill.items()}
        self.ill = defaultdict(float)
        while todo:
            this_round, todo = todo, defaultdict(float)
            for (party, tried), chance in this_round.items():
                patient, *others = party
                attempts = plans.care(self.system, plan, {sheet.id: sheet for sheet in party}, tried)
                if not attempts:
                    self.ill[party] += chance
                    continue
                scene = self._scene(attempts[0], {})
                step = partial(self._step, scene, patient, (attempts[0],), scene.start, party[-1])
                for (sheet, _, _), branch in self._branches(step):
                    todo[(sheet, *others), tried | {attempts[0]}] += chance * branch

    def _spread(self, scene: Scene, tasks: steps.Tasks, sheets: Mapping[Sheet, float]) -> dict[Sheet, float]:
        """Take sheets through a scene in time order, so that those which come to be equal merge."""
        through: dict[Sheet, float] = defaultdict(float)
        pending: dict[int, dict[tuple[Sheet, steps.Tasks], float]] = defaultdict(partial(defaultdict, float))
        pending[scene.start] |= {(sheet, tasks): chance for sheet, chance in sheets.items()}
        exposing = isinstance(scene.event, events.Exposure)
        while pending:
            now = min(pending)
            for (sheet, left), chance in pending.pop(now).items():
                if sheet.id == self.patient and not (sheet.alive and sheet.infections) and not (exposing and left):
                    self.ended[now, sheet.alive, sheet.illnesses > 0] += chance
                    continue
                for (after, rest, then), branch in self._branches(partial(self._step, scene, sheet, left, now, None)):
                    if rest is None:
                        through[after] += chance
                    else:
                        pending[then][after, rest] += chance * branch
        return through

    def _step(
        self, scene: Scene, sheet: Sheet, tasks: steps.Tasks, now: int, carer: Any, answer: Callable[[Check], Verdict]
    ) -> tuple[Sheet, steps.Tasks | None, int]:
        turn = Turn(scene, now, answer, carer)
        after, left = steps.step(self.system, sheet, tasks, turn)
        return _forget_immunity(after or sheet), left, turn.now

    def _branches(self, run: Callable[[Callable[[Check], Verdict]], T]) -> Iterator[tuple[T, float]]:
        """Run a step once for each combination of verdicts that its checks can have."""
        scripts: list[tuple[tuple[Verdict, float], ...]] = [()]
        while scripts:
            script = _Script(scripts.pop(), scripts)
            outcome = run(script.answer)
            self._spend(script.asked or 1)
            yield outcome, script.chance

    def _spend(self, work: int) -> None:
        self.work += work
        if self.work > WORK_LIMIT:
            raise TooMuchWork


class _Script:
    """Answers checks with given verdicts, then with each new check's first, leaving its others as further scripts."""

    __slots__ = ("asked", "chance", "further", "verdicts")

    def __init__(self, verdicts: tuple[tuple[Verdict, float], ...], further: list[Any]) -> None:
        self.verdicts, self.further, self.asked, self.chance = verdicts, further, 0, 1.0

    def answer(self, check: Check) -> Verdict:
        if self.asked == len(self.verdicts):
            first, *others = check.outcomes()
            self.further += [(*self.verdicts, other) for other in others]
            self.verdicts += (first,)
        verdict, chance = self.verdicts[self.asked]
        self.asked += 1
        self.chance *= chance
        return verdict


def _forget_immunity(sheet: Sheet) -> Sheet:
    """No new exposure comes in a forecast, so immunity to a disease that is gone only keeps equal sheets apart."""
    if not sheet.immunities:
        return sheet
    return replace(sheet, immunities=tuple(one for one in sheet.immunities if sheet.infection(one.disease)))


class Profile(NamedTuple):
    """How a disease goes for one kind of character, who carries on as usual."""

    label: str
    score: str
    value: float
    catches: float
    dies: float  # Of those who catch it, as is what follows.
    still_ill: float
    usual_days: int | None  # From exposure, by when half are over it or dead.


PROFILE_DAYS = 30


def profiles(system: AnySystem, settings: Any, disease: events.Disease) -> list[Profile]:
    found, score = [], system.hardiness(disease)
    exposure: Any = system.vocabulary.types["exposure"]
    for label, value in zip(("Weak", "Typical", "Hardy"), system.specimens, strict=True):
        sheet = system.sheet_class(id="specimen")
        forecast = Forecast(system, settings, 0, replace(sheet, scores=sheet.scores.insert(score, value)))
        forecast.play(exposure(characters=(sheet.id,), disease=disease.id, secret=True), {disease.id: disease})
        forecast.follow(events.Plan(kind="travel", duration=durations.of(PROFILE_DAYS * DAY)))
        endings = sorted((at, alive, chance) for (at, alive, showed), chance in forecast.ended.items() if showed)
        still_ill = forecast.odds().ill
        catches = still_ill + sum(chance for _, _, chance in endings)
        over, usual_days = 0.0, None
        for at, _, chance in endings:
            over += chance
            if usual_days is None and over >= catches / 2:
                usual_days = max(1, -(-at // DAY))
        dies = sum(chance for _, alive, chance in endings if not alive)
        found.append(
            Profile(label, score, value, catches, dies / (catches or 1), still_ill / (catches or 1), usual_days)
        )
    return found
