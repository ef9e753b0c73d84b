"""What a study will do, how long that takes, and what a budget leaves out."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from ..data.dataset import Dataset
from ..errors import InputError
from ..generators.description import Decoding, GeneratorInfo
from ..generators.registry import DEFAULT_MODEL, NETWORKS, all_generators
from ..generators.specs import RunSpec, estimate_seconds
from ..generators.variant import Variant
from ..metrics.estimates import MIN_ROWS
from ..opinions.models import why_unread
from ..opinions.reading import unread_seconds
from ..progress import duration
from .authors import Author, Constant, Copier, Generated, People, Untrained, scored_rows
from .measuring import Effort
from .protocols import MIN_PAIRS, PROTOCOLS
from .settings import StudySettings
from .sources import (
    CANNED,
    COPIES,
    ITEM_NN,
    MEAN,
    PAPER_DECODINGS,
    PREDICTOR,
    SHUFFLED,
    shown_decoding,
    source_of,
)
from .tasks import Measuring, Rating, Reading, Task, Training, is_done

# What the first start runs on the demo shop.
FIRST_STUDY = StudySettings(
    models=(NETWORKS[0], DEFAULT_MODEL), without_helpful=False, trainings=1, checked=40
)
# A budget may be passed by this factor.
TOLERANCE = 1.2
# A generator that takes longer for a text writes only for a sample, and skips the rating test.
SLOW_SECONDS = 0.1
# Rough seconds of one core: to load the models; for a task's files; for a pair in one fit of
# DeepCoNN; and what a slow generator may spend on writing, for each checked text.
_STARTING, _FILES, _FITTING, _WRITING = 15, 0.3, 0.003, 0.6
_SIZE_FACTORS = {"quick": 1, "standard": 2, "paper": 6}
_ITEMS_AT_ONCE = 20
_LEAST_ROWS = MIN_ROWS + 2


@dataclass(frozen=True)
class Scope:
    """How thorough a study is."""

    rows: int
    checked: int
    has_rating_test: bool
    # What even the slowest generator writes for.
    least_rows: int = _LEAST_ROWS


# The tasks for one generator or for the yardsticks, with the seconds that each has yet to take.
Part = list[tuple[Task, float]]


@dataclass
class Plan:
    parts: list[Part]
    left_out: list[str] = field(default_factory=list)

    @property
    def work(self) -> Part:
        return [timed for part in self.parts for timed in part]

    @property
    def tasks(self) -> list[Task]:
        return [task for task, _ in self.work]

    def seconds(self, workers: int) -> float:
        """Cached steps are free."""
        each = [seconds for _, seconds in self.work]
        return _STARTING + max(sum(each) / workers, *each) if any(each) else 0.0


def plan_study(dataset: Dataset, settings: StudySettings, workers: int) -> Plan:
    planner, budget = Planner(dataset.held_out(), settings), settings.budget_seconds
    if budget is None:
        return planner.whole()
    plan = planner.within(budget, workers)
    if plan.seconds(workers) > TOLERANCE * budget:
        least = duration(plan.seconds(workers))
        raise InputError(f"No model fits that budget. The smallest study takes about {least}.")
    return plan


class Planner:
    """Looks at the cache once, so make a new one after any work."""

    def __init__(self, dataset: Dataset, settings: StudySettings) -> None:
        self.dataset, self.settings = dataset, settings
        self.rows = len(scored_rows(dataset))
        infos = [all_generators()[model] for model in dict.fromkeys(settings.models)]
        self.ready = [info for info in infos if not info.needs_training]
        has_twins = settings.without_helpful and dataset.helpfulness != "none"
        # With whether it learns the helpful ratio. Twins come last, and are dropped first.
        self.trained = [(info, True) for info in infos if info.needs_training]
        self.trained += [(info, False) for info in infos if has_twins and info.network]
        checked = settings.checked
        self.scopes = [
            Scope(
                min(self.rows, scope.rows),
                min(checked, scope.checked),
                scope.has_rating_test and self.rows >= MIN_PAIRS,
                scope.least_rows,
            )
            for scope in (
                Scope(self.rows, checked, True),
                Scope(2000, max(checked // 2, _LEAST_ROWS), True),
                Scope(500, max(checked // 4, _LEAST_ROWS), False),
                Scope(100, _LEAST_ROWS, False),
                Scope(50, 0, False, least_rows=2),
            )
        ]
        self._seconds: dict[str, float] = {}
        self._training_seconds: dict[str, float] = {}

    def whole(self) -> Plan:
        return self._plan(self.scopes[0], self.settings.trainings, self.trained)

    def smallest(self) -> Plan:
        return self._plan(self.scopes[-1], 1, [] if self.ready else self.trained[:1])

    def first_steps(self, budget: float, workers: int) -> list[Plan]:
        """Small studies that show the pace, and are the result if time runs out on a larger one."""
        share = self._plan(self.scopes[2], 1, [])
        is_tight = self.whole().seconds(workers) > budget / 2
        is_worthwhile = is_tight and self.ready and share.seconds(workers) < budget / 3
        return [self.smallest(), *[share] * bool(is_worthwhile)]

    def within(self, budget: float, workers: int) -> Plan:
        """Gives up models, then half the checks, then trainings, and last thoroughness.

        A generator that needs no training always stays.
        """
        counts = range(self.settings.trainings, 0, -1)
        tries = [(scope, count) for count in counts for scope in self.scopes[:2]]
        if not self.ready:
            tries += [(scope, 1) for scope in self.scopes[2:]]
        for scope, trainings in tries:
            chosen: list[tuple[GeneratorInfo, bool]] = []
            for info, helpful in self.trained:
                more = self._plan(scope, trainings, [*chosen, (info, helpful)])
                if (helpful or (info, True) in chosen) and more.seconds(workers) <= budget:
                    chosen.append((info, helpful))
            if chosen:
                return self._plan(scope, trainings, chosen)
        plans = (
            self._plan(replace(scope, has_rating_test=rates), 1, [])
            for scope in self.scopes
            for rates in (scope.has_rating_test, False)
            if self.ready
        )
        return next((plan for plan in plans if plan.seconds(workers) <= budget), self.smallest())

    def _plan(self, scope: Scope, trainings: int, chosen: list[tuple[GeneratorInfo, bool]]) -> Plan:
        parts = [[*self._reading(scope), *self._yardsticks(scope)]]
        for info in self.ready:
            parts[0] += self._generator(scope, info, [None])
        for info, helpful in chosen:
            seeds = range(self.settings.seed, self.settings.seed + trainings)
            overrides = self.settings.overrides if info.network else {}
            specs = [RunSpec(info.name, self.settings.size, n, helpful, overrides) for n in seeds]
            parts.append([*map(Training, specs), *self._generator(scope, info, [*specs])])
        for part in parts:
            rated = [task for task in part if isinstance(task, Rating)]
            if generated := [task for task in rated if isinstance(task.author, Generated)]:
                part += [
                    replace(task, author=replace(task.author, source=SHUFFLED))
                    for task in generated
                    if task.author.source == generated[0].author.source
                ]
                break
        timed = [[(task, self._time(task)) for task in part] for part in parts]
        return Plan(timed, self._left_out(scope, trainings, chosen))

    def _reading(self, scope: Scope) -> list[Task]:
        if why_unread(self.dataset):
            return []
        rows = scope.rows if any(info.only_quotes for info in self.ready) else scope.checked
        items = scored_rows(self.dataset)["item"].head(rows).unique().tolist()
        starts = range(0, len(items), _ITEMS_AT_ONCE)
        return [Reading(tuple(items[start : start + _ITEMS_AT_ONCE])) for start in starts]

    def _yardsticks(self, scope: Scope) -> Iterator[Task]:
        seed, effort = self.settings.seed, self._effort(scope)
        yield Measuring(People(), effort)
        for source in COPIES:
            # Only a copy of the product's own reviews could pass the checks.
            checked = effort.checked * (source == ITEM_NN)
            yield Measuring(Copier(source, seed), replace(effort, checked=checked))
        yield Measuring(Constant(), effort)
        rows = min(scope.rows, max(scope.checked, scope.least_rows))
        yield Measuring(Untrained(seed=seed), replace(effort, rows=rows, read=0))
        for author in (People(), Author(CANNED)):
            yield from self._ratings(scope, [(author, None)], self.settings.seeds)
        for author in (Author(MEAN), Author(PREDICTOR)):
            yield from self._ratings(scope, [(author, None)], 1)

    def _generator(
        self, scope: Scope, info: GeneratorInfo, specs: list[RunSpec | None]
    ) -> Iterator[Task]:
        helpful = all(spec.helpful for spec in specs if spec)
        decodings: list[Decoding] = [shown_decoding(info.name)]
        if info.network:
            decodings = [*PAPER_DECODINGS, *decodings] if helpful else ["greedy"]
        runs = [spec.entry(self.dataset).key if spec else None for spec in specs]
        for decoding in decodings:
            source = source_of(Variant(info.name, helpful=helpful, decoding=decoding))
            authors = [Generated(source, info.name, decoding, run) for run in runs]
            seconds, effort = authors[0].seconds_per_text, self._effort(scope)
            if seconds > SLOW_SECONDS:
                affordable = int(scope.checked * _WRITING / seconds / len(specs))
                rows = max(affordable, scope.checked, scope.least_rows)
                effort = replace(effort, rows=min(scope.rows, rows))
            if source.role == "paper":
                # No answer turns on their checks.
                effort = replace(
                    effort, checked=min(scope.checked, max(scope.checked // 3, _LEAST_ROWS))
                )
            if source.role == "twin":
                effort = Effort(effort.rows)
            trainings = list(zip(authors, specs, strict=True))
            yield from (Measuring(author, effort, spec) for author, spec in trainings)
            if seconds <= SLOW_SECONDS:
                yield from self._ratings(scope, [*trainings], self.settings.seeds)

    def _ratings(
        self, scope: Scope, trainings: list[tuple[Author, RunSpec | None]], fits: int
    ) -> Iterator[Task]:
        """Several trainings get one fit each, so that the fits are independent observations."""
        for protocol in PROTOCOLS if scope.has_rating_test else ():
            for number, (author, spec) in enumerate(trainings * (1 if trainings[1:] else fits)):
                yield Rating(author, scope.rows, protocol, self.settings.seed + number, spec)

    def _effort(self, scope: Scope) -> Effort:
        return Effort.checking(scope.rows, scope.checked, self.settings.bertscore)

    def _time(self, task: Task) -> float:
        if (name := repr(task)) not in self._seconds:
            done = is_done(self.dataset, task)
            self._seconds[name] = 0 if done else _FILES + self._time_afresh(task)
        return self._seconds[name]

    def _time_afresh(self, task: Task) -> float:
        if isinstance(task, Reading):
            return unread_seconds(self.dataset, task.items)
        if isinstance(task, Training):
            if (model := task.spec.model) not in self._training_seconds:
                self._training_seconds[model] = estimate_seconds(self.dataset, task.spec, threads=1)
            return self._training_seconds[model]
        writing = task.author.seconds_per_text * _SIZE_FACTORS[self.settings.size] ** bool(
            task.spec
        )
        if isinstance(task, Measuring):
            return task.effort.seconds(self.dataset, task.author, writing)
        if task.author.source in (MEAN, PREDICTOR):
            return 0
        # Under "fair", the first fit of each training waits for texts from predicted stars.
        is_first = task.seed == (task.spec.seed if task.spec else self.settings.seed)
        writes = is_first and task.protocol == "fair" and task.author.source != SHUFFLED
        return task.rows * (_FITTING + writing * writes)

    def _left_out(
        self, scope: Scope, trainings: int, chosen: list[tuple[GeneratorInfo, bool]]
    ) -> list[str]:
        notes, whole = [], self.scopes[0]
        for helpful, twin in ((True, ""), (False, ", each without helpfulness,")):
            labels = [
                f"“{info.label}”"
                for info, kind in self.trained
                if kind == helpful and (info, kind) not in chosen
                if helpful or (info, True) in chosen
            ]
            notes += [f"{', '.join(labels)}{twin} did not fit the budget."] * bool(labels)
        if chosen and trainings < self.settings.trainings:
            notes.append(f"The budget allowed {trainings} of {self.settings.trainings} trainings.")
        if (scope.rows, scope.checked) != (whole.rows, whole.checked):
            notes.append(
                f"To fit the budget, texts were measured on {scope.rows:,} of the {self.rows:,} "
                f"test reviews, and checked on {min(scope.rows, scope.checked)}."
            )
        if not whole.has_rating_test:
            notes.append(f"The rating test needs {MIN_PAIRS} test reviews; there are {self.rows}.")
        elif not scope.has_rating_test:
            notes.append("The rating test did not fit the budget.")
        return notes
