"""The whole study: plan it, run its tasks within the budget, and store what they found."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from ..data.dataset import Dataset
from ..errors import InputError
from ..generators.loading import load_generator
from ..generators.registry import BUILT_IN, all_generators
from ..metrics.bertscore import model_folder
from ..metrics.catalog import MEASURES
from ..progress import Progress, Stopped, Update, silent
from ..ratings.predictor import load_predictor
from ..storage.store import Entry
from ..training.cluster import default_workers, run_tasks
from .gathering import gather
from .plan import Part, Plan, Planner, plan_study
from .results import STUDIES, Study, load_study
from .settings import StudySettings, default_models
from .tasks import ORDER, Measuring, identity, perform

# Work is stopped at this share of the budget, which leaves time to gather the results.
_DEADLINE = 1.08


class _OutOfTime(Stopped):
    pass


def run_study(
    dataset: Dataset,
    settings: StudySettings | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Study:
    """Score the generators and test the paper's claims. Finished steps come from the cache."""
    started_at, held_out = time.monotonic(), dataset.held_out()
    settings, broken = _usable(held_out, settings or StudySettings())
    workers = workers or default_workers()

    def run(part: Part, report: Progress) -> None:
        tasks, seconds = zip(
            *sorted(part, key=lambda p: (ORDER.index(type(p[0])), -p[1])), strict=True
        )
        run_tasks(perform, held_out, tasks, seconds, workers, scheduler, report)

    plan = plan_study(held_out, settings, workers)
    if settings.budget_seconds is not None and (plan.left_out or plan.seconds(workers)):
        plan = _spend(held_out, settings, workers, run, started_at, progress)
    plan.left_out += broken
    if plan.seconds(workers) or not (settings.budget_seconds or _entry(held_out, plan).exists):
        run(plan.work, progress)
    progress(Update("Working out the intervals and verdicts", 1.0))
    entry = _entry(held_out, plan).fill(lambda: gather(held_out, settings, plan))
    entry.touch()
    return load_study(dataset, entry)


def _usable(dataset: Dataset, settings: StudySettings) -> tuple[StudySettings, list[str]]:
    """Fails before any work. A plug-in that nobody named is left out, and stops nothing."""
    if settings.bertscore:
        model_folder()
    broken = {}
    for info in map(all_generators().__getitem__, settings.models):
        try:
            if missing := [model.name for model in info.downloads if not model.folder]:
                raise InputError(
                    f"{info.name} needs {', '.join(missing)}. `whyrec setup --help` says how to "
                    "download it."
                )
            if not (info in BUILT_IN or info.needs_training):
                load_generator(dataset, info.name)
        except InputError as error:
            if tuple(settings.models) != default_models():
                raise
            broken[info.name] = str(error)
    models = [model for model in settings.models if model not in broken]
    return replace(settings, models=models), list(broken.values())


def _spend(
    dataset: Dataset,
    settings: StudySettings,
    workers: int,
    run: Callable[[Part, Progress], None],
    started_at: float,
    progress: Progress,
) -> Plan:
    """Does one part at a time, and plans again at the pace so far. Returns a finished plan.

    The smallest study comes first, so that there is a result whenever the time runs out.
    """
    budget, expected = settings.budget_seconds or 0, 0.0

    def elapsed() -> float:
        return time.monotonic() - started_at

    def report(update: Update, may_stop: bool) -> None:
        if may_stop and elapsed() > _DEADLINE * budget:
            raise _OutOfTime
        fraction = min(0.99, elapsed() / (budget or 1))
        progress(Update("Studying within the budget", fraction, max(0, budget - elapsed())))

    def do(part: Part, may_stop: bool = True) -> float:
        if pending := [timed for timed in part if timed[1]]:
            run(pending, lambda update: report(update, may_stop))
        return Plan([part]).seconds(workers)

    smallest, *larger = Planner(dataset, settings).first_steps(budget, workers)
    expected += do(smallest.work, may_stop=False)
    with suppress(_OutOfTime):
        expected += sum(do(plan.work) for plan in larger)
        while True:
            # Loading takes much of a short part, so its pace is trusted only so far.
            pace = max(0.3, elapsed() / expected) if expected else 1
            plan = Planner(dataset, settings).within(max(0, budget - elapsed()) / pace, workers)
            if not (pending := [part for part in plan.parts if Plan([part]).seconds(workers)]):
                return plan
            expected += do(pending[0])
    return Planner(dataset, settings).within(0, workers)


def _entry(dataset: Dataset, plan: Plan) -> Entry:
    authors = (task.author for task in plan.tasks if isinstance(task, Measuring))
    keys = sorted({found.key for one in authors if (found := one.generator(dataset))})
    tasks = [identity(dataset, task) for task in plan.tasks]
    measures = [(one.name, one.signature) for one in MEASURES.values()]
    return STUDIES.entry(dataset, tasks, plan.left_out, keys, measures, load_predictor(dataset).key)
