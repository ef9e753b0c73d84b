"""What a study will do, how long that takes, and what a budget leaves out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ..data.dataset import Dataset
from ..errors import InputError
from ..generators.specs import RunSpec, estimate_seconds
from ..generators.variant import Variant
from ..progress import duration
from .protocols import MIN_PAIRS, PROTOCOLS
from .sources import BEST, MODELS, NETWORKS, READY_MODELS, source_info
from .texts import HUMAN, Source, scored_rows

# Generators that take a noticeable time for each text are measured on a sample.
SAMPLE_ROWS = {"best": 500, "pretrained": 100}
# Rough seconds of one core for each row, at size `quick`.
_SECONDS_PER_ROW = {"texts": 0.003, "best": 0.05, "pretrained": 3.0, "ratings": 0.0012}
_SIZE_FACTORS = {"quick": 1, "standard": 1.5, "paper": 3}


@dataclass(frozen=True)
class StudySettings:
    size: str = "quick"
    models: Sequence[str] = (*NETWORKS, "grounded")
    seeds: int = 3
    # Whether each network is also trained without the helpful ratio.
    without_helpful: bool = True
    budget_seconds: float | None = None

    def __post_init__(self) -> None:
        if not self.models or set(self.models) - set(MODELS):
            named = ", ".join(self.models) or "none"
            raise InputError(f"Choose models from {', '.join(MODELS)}. You named: {named}.")
        if self.seeds < 1:
            raise InputError("A study needs at least one seed.")


@dataclass(frozen=True)
class Task:
    """One cached step: train `spec`; or measure a source's texts; or fit DeepCoNN on them.

    The last two also name the `spec` that their source needs, so that they can wait for it.
    """

    seconds: float
    spec: RunSpec | None = None
    source: Source | None = None
    rows: int = 0
    protocol: str | None = None
    seed: int = 0


@dataclass
class Plan:
    tasks: list[Task] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)

    def seconds(self, workers: int) -> float:
        """An estimate that takes only trained runs, not other steps, to be cached."""
        each = [task.seconds for task in self.tasks]
        return 10 + max(sum(each) / workers, max(each))


def budget_seconds(text: str) -> float:
    found = re.fullmatch(r"(\d+(?:\.\d+)?) *(s|m|min|h)", text.strip().lower())
    if not found:
        raise InputError(f"The budget {text!r} is not a time. Write it like 90s, 20m or 1.5h.")
    return float(found[1]) * {"s": 1, "m": 60, "h": 3600}[found[2][0]]


def plan_study(dataset: Dataset, settings: StudySettings, workers: int) -> Plan:
    """The controls, then each model in the order given, then its twin, as far as time allows."""
    rows, plan = len(scored_rows(dataset)), Plan()
    seeds = settings.seeds if rows >= MIN_PAIRS else 0
    if not seeds:
        plan.left_out.append(f"The rating test needs {MIN_PAIRS} `test` reviews; there are {rows}.")
    models = list(dict.fromkeys(settings.models))
    twins = settings.without_helpful and dataset.helpfulness != "none"
    wanted = [(model, True) for model in models]
    wanted += [(model, False) for model in models if twins and model in NETWORKS]
    for name in ("human", "rand", "user-nn", "item-nn"):
        plan.tasks.append(
            Task(rows * _SECONDS_PER_ROW["texts"], source=Source(name, name), rows=rows)
        )
    for source in (HUMAN, Source("canned", "canned")):
        plan.tasks += _rating_tasks(source, rows, seeds)
    chosen: list[tuple[str, bool]] = []
    needed = []
    for model, helpful in wanted:
        tasks = _model_tasks(dataset, settings.size, model, helpful, rows, seeds, plan)
        needed.append(Plan(plan.tasks + tasks).seconds(workers))
        fits = settings.budget_seconds is None or needed[-1] <= settings.budget_seconds
        if fits and (helpful or (model, True) in chosen):
            chosen.append((model, helpful))
            plan.tasks += tasks
        else:
            twin = "" if helpful else " without helpfulness"
            plan.left_out.append(f"“{source_info(model).label}”{twin} did not fit the budget.")
    if not chosen:
        least = duration(min(needed[: len(models)]))
        raise InputError(f"No model fits that budget. The smallest study takes about {least}.")
    if ("pretrained", True) in chosen:
        plan.left_out.append("The language model is too slow to write for the whole rating test.")
    plan.tasks.sort(key=lambda task: (bool(task.source), bool(task.spec), task.seed, -task.seconds))
    return plan


def _model_tasks(
    dataset: Dataset, size: str, model: str, helpful: bool, rows: int, seeds: int, plan: Plan
) -> list[Task]:
    if model in READY_MODELS:
        return _source_tasks(Source(model, model), size, rows, seeds, plan)
    spec = RunSpec(model, size, helpful=helpful)
    source = Source(Variant.of(spec).name, model, spec.entry(dataset).key)
    training = Task(estimate_seconds(dataset, spec, threads=1))
    tasks = [training, *_source_tasks(source, size, rows, seeds, plan)]
    return [replace(task, spec=spec) for task in tasks]


def _source_tasks(source: Source, size: str, rows: int, seeds: int, plan: Plan) -> list[Task]:
    if source.model == "pretrained":
        return [_sampled(source, "pretrained", rows)]
    seconds = 2 * rows * _SECONDS_PER_ROW["texts"] * _SIZE_FACTORS[size]
    tasks = [Task(seconds, source=source, rows=rows), *_rating_tasks(source, rows, seeds)]
    if source.name.endswith("word"):
        # What people read in the app, so that the advice on generators is about that.
        tasks.append(
            _sampled(replace(source, name=source.name + BEST, decoding="best"), "best", rows)
        )
    if not any(task.source and task.source.name == "shuffled" for task in plan.tasks):
        tasks += _rating_tasks(replace(source, name="shuffled"), rows, seeds)
    return tasks


def _sampled(source: Source, kind: str, rows: int) -> Task:
    sample = min(rows, SAMPLE_ROWS[kind])
    return Task(sample * _SECONDS_PER_ROW[kind], source=source, rows=sample)


def _rating_tasks(source: Source, rows: int, seeds: int) -> list[Task]:
    return [
        Task(rows * _SECONDS_PER_ROW["ratings"], source=source, protocol=protocol, seed=seed)
        for protocol in PROTOCOLS
        for seed in range(seeds)
    ]
