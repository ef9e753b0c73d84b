"""The whole study: plan it, run its tasks, and gather their results into scores and verdicts."""

from collections import defaultdict
from dataclasses import asdict
from datetime import UTC, datetime
from itertools import product

import numpy as np
import pandas as pd

from ..data.dataset import Dataset
from ..evidence.reviews import VERSIONS as CHECK_VERSIONS
from ..generators.baselines import BASELINES, NO_MATCH, OTHER_STARS
from ..generators.specs import train
from ..generators.variant import Variant
from ..progress import Progress, Update, silent
from ..ratings.predictor import load_predictor
from ..storage.store import Entry, Parts
from ..training.cluster import default_workers, run_tasks
from .plan import Plan, StudySettings, Task, plan_study
from .protocols import PROTOCOLS, RATINGS, inner_splits, predicted_ratings
from .results import STUDIES, Study, load_study
from .scores import Scorer, Statistics
from .sources import MODELS, NETWORKS, source_info, source_order
from .texts import STATISTICS, TEXTS, Source, scored_rows, statistics_of
from .verdicts import verdicts


def run_study(
    dataset: Dataset,
    settings: StudySettings | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Study:
    """Test the paper's claims on a prepared data set. Finished steps come from the cache."""
    settings, workers = settings or StudySettings(), workers or default_workers()
    dataset = dataset.held_out()
    plan = plan_study(dataset, settings, workers)
    trained = all(task.spec.entry(dataset).exists for task in plan.tasks if task.spec)
    if not (trained and _entry(dataset, plan).exists):
        seconds = [task.seconds for task in plan.tasks]
        run_tasks(_perform, dataset, plan.tasks, seconds, workers, scheduler, progress)
        progress(Update("Working out the intervals and verdicts", 1.0))
    entry = _entry(dataset, plan).fill(lambda: _gather(dataset, settings, plan))
    entry.touch()
    return load_study(entry)


def _perform(dataset: Dataset, task: Task, progress: Progress) -> None:
    if task.spec:
        train(dataset, task.spec, progress=progress)
    if task.source and task.protocol:
        predicted_ratings(dataset, task.source, task.protocol, task.seed)
    elif task.source:
        statistics_of(dataset, task.source, scored_rows(dataset).head(task.rows))


def _entry(dataset: Dataset, plan: Plan) -> Entry:
    tasks = sorted(repr((t.source, t.rows, t.protocol, t.seed)) for t in plan.tasks)
    written = {task.source for task in plan.tasks if task.source and task.source.model in MODELS}
    generators = sorted({source.generator(dataset).key for source in written})
    versions = [step.version for step in (TEXTS, STATISTICS, RATINGS)], CHECK_VERSIONS
    inputs = (tasks, plan.left_out, generators, versions, load_predictor(dataset).key)
    return STUDIES.entry(dataset, inputs)


def _gather(dataset: Dataset, settings: StudySettings, plan: Plan) -> Parts:
    rows = scored_rows(dataset)
    statistics: Statistics = {}
    by_seed = defaultdict(list)
    for task in sorted(plan.tasks, key=lambda t: source_order(t.source.name) if t.source else ()):
        if (source := task.source) and task.protocol:
            predicted = predicted_ratings(dataset, source, task.protocol, task.seed)
            by_seed[source.name, task.protocol].append(predicted)
        elif source:
            statistics[source.name] = statistics_of(dataset, source, rows.head(task.rows))
    for name, protocol in product(("mean", "predictor"), PROTOCOLS if by_seed else ()):
        by_seed[name, protocol] = [predicted_ratings(dataset, Source(name, name), protocol, 0)]
    predictions = {key: np.array(seeds) for key, seeds in by_seed.items()}
    tested = rows[inner_splits(len(rows)) == "test"]
    scorer = Scorer(statistics, dataset.english, predictions, tested["rating"].to_numpy())
    models = [model for model in MODELS if model in statistics]
    # The paper's claims are about its own networks.
    judged = [model for model in models if model in NETWORKS] or models
    ratings = tested[["review_id", "rating"]].assign(
        **{
            f"{protocol}/{name}": seeds.mean(axis=0)
            for (name, protocol), seeds in predictions.items()
        }
    )
    runs = {
        Variant.of(task.spec).name: task.spec.entry(dataset).key for task in plan.tasks if task.spec
    }
    return {
        "scores.parquet": scorer.table(),
        "reviews.parquet": pd.concat(table.assign(source=s) for s, table in statistics.items()),
        "ratings.parquet": ratings,
        "study.json": {
            "settings": asdict(settings),
            "runs": runs,
            "limits": [*plan.left_out, *_limits(statistics)],
            "verdicts": [asdict(verdict) for verdict in verdicts(scorer, judged)],
            "finished_at": datetime.now(UTC).isoformat(timespec="seconds"),
        },
    }


def _limits(statistics: Statistics) -> list[str]:
    rows = len(statistics["human"])
    limits = [
        "Intervals cover the luck of which reviews were tested, and for ratings that of DeepCoNN's "
        "seeds. Each generator was trained once, so they do not cover another training's luck."
    ]
    for source, table in statistics.items():
        name = f"“{source_info(source).label}”"
        if len(table) < rows:
            limits.append(f"{name} is measured on a random {len(table):,} of the {rows:,} reviews.")
        if empty := int((table["text"] == "").sum()):
            limits.append(
                f"{name} wrote nothing for {empty:,} reviews. They count against its word "
                "overlap, and have no reading level or tone."
            )
        if BASELINES.get(source):
            stars, anything = ((table["note"] == note).mean() for note in (OTHER_STARS, NO_MATCH))
            limits.append(
                f"{name} had to use other stars for {stars:.0%} of reviews, "
                f"and any review at all for {anything:.0%}."
            )
    return limits
