"""From a plan's finished tasks to the stored study."""

from collections import defaultdict
from dataclasses import asdict, replace
from datetime import UTC, datetime

import numpy as np
import pandas as pd

from ..data.dataset import Dataset
from ..generators.baselines import NO_MATCH, OTHER_STARS
from ..generators.variant import Variant
from ..metrics.backing import judge
from ..metrics.rating_error import ERRORS
from ..opinions.check import why_unchecked
from ..storage.store import Parts
from .measuring import TEXTS_TABLE, side_by_side
from .plan import Plan
from .scorecard import scorecard
from .scores import Scorer
from .settings import StudySettings
from .sources import COPIES, HUMAN, known_sources
from .tasks import Measuring, Rating, Training
from .verdicts import verdicts


def gather(dataset: Dataset, settings: StudySettings, plan: Plan) -> Parts:
    scorer, tasks = _scorer(dataset, plan), plan.tasks
    trainings, twins = defaultdict(list), {}
    for task in tasks:
        if isinstance(task, Training):
            variant = Variant.of(task.spec)
            trainings[variant.name].append(task.spec.entry(dataset).key)
            if not variant.helpful:
                twins[replace(variant, helpful=True).name] = variant.name
    measuring = [task for task in tasks if isinstance(task, Measuring)]
    once = {
        task.author.source.name
        for task in measuring
        if task.spec and len(trainings[Variant.of(task.spec).name]) == 1
    }
    left_out = [*plan.left_out, *_unmeasured(dataset, measuring)]
    statistics = {
        name: side_by_side(tables[0]) for (name, by), tables in scorer.measured.items() if not by
    }
    return {
        "scores.parquet": scorer.table(),
        "reviews.parquet": pd.concat(table.assign(source=s) for s, table in statistics.items()),
        "ratings.parquet": _ratings(scorer),
        "study.json": {
            "settings": asdict(settings),
            "runs": {name: runs[0] for name, runs in trainings.items()},
            "trainings": trainings,
            "sources": [asdict(source) for source in scorer.sources.values()],
            "left_out": left_out,
            "limits": [*left_out, *_limits(scorer, max(map(len, trainings.values()), default=0))],
            "verdicts": [asdict(verdict) for verdict in verdicts(scorer, twins, once)],
            "scorecard": {
                name: [*map(asdict, row.values())] for name, row in scorecard(scorer, once).items()
            },
            "finished_at": datetime.now(UTC).isoformat(timespec="seconds"),
        },
    }


def _scorer(dataset: Dataset, plan: Plan) -> Scorer:
    scorer, order = Scorer(), {source.name: n for n, source in enumerate(known_sources())}
    tasks = [task for task in plan.tasks if isinstance(task, Measuring | Rating)]
    for task in sorted(tasks, key=lambda t: (isinstance(t, Rating), order[t.author.source.name])):
        protocol = task.protocol if isinstance(task, Rating) else None
        scorer.add(task.author.source, task.perform(dataset), protocol)
    return scorer


def _ratings(scorer: Scorer) -> pd.DataFrame:
    columns = {"review_id": pd.Series(dtype="str"), "rating": pd.Series(dtype=float)}
    for (name, protocol), fits in scorer.measured.items():
        if protocol:
            pairs = fits[0][ERRORS.step.kind]
            columns |= {"review_id": pairs["review_id"], "rating": pairs["rating"]}
            columns[f"{protocol}/{name}"] = pairs["predicted"]
            columns[f"text/{protocol}/{name}"] = pairs["text"]
    return pd.DataFrame(columns)


def _unmeasured(dataset: Dataset, tasks: list[Measuring]) -> list[str]:
    if not dataset.english:
        return ["These reviews are not in English, so tone, reading level and truth are unknown."]
    if why := why_unchecked(dataset):
        return [why]
    if not any(task.effort.checked for task in tasks):
        return ["No sentences were checked, and no opinions read."]
    chosen = dict.fromkeys(t.author.source.quoted for t in tasks if t.author.origin.chosen_by_check)
    if judge() or not chosen:
        return []
    return [
        f"The sentences of {', '.join(chosen)} were not checked: the check chose them, so another "
        "model must judge them. Download it with: whyrec setup --judge"
    ]


def _limits(scorer: Scorer, trainings: int) -> list[str]:
    luck = {
        0: "",
        1: " Each generator was trained once, so every answer is about that one model.",
    }.get(trainings, f" They also cover the luck of {trainings} trainings of each generator.")
    limits = [f"Intervals cover the luck of which products and reviews were tested.{luck}"]
    if len(scorer.tables(HUMAN.name, "rmse", "fair")) == 1:
        limits.append("DeepCoNN was fitted once on real reviews, so its luck is not covered.")
    if checked := scorer.tables(HUMAN.name, "backed"):
        model = judge()
        limits.append(
            f"Sentences were checked in {len(checked[0]):,} texts of each generator, by "
            f"{model.name if model else 'the model of the check'}. It makes mistakes."
        )
    rows = len(scorer.measured[HUMAN.name, None][0][TEXTS_TABLE])
    for (name, protocol), measured in scorer.measured.items():
        if protocol:
            continue
        source, texts = scorer.sources[name], measured[0][TEXTS_TABLE]
        if len(texts) < rows:
            limits.append(
                f"{source.quoted} is slow, so it wrote for a random {len(texts):,} of the {rows:,} "
                "reviews, and not for the rating test."
            )
        if empty := np.mean([(one[TEXTS_TABLE]["text"] == "").mean() for one in measured]):
            limits.append(
                f"{source.quoted} wrote nothing for {empty:.1%} of the reviews. They count against "
                "its word overlap, and have no sentences, reading level or tone."
            )
        stars, anything = ((texts["note"] == note).mean() for note in (OTHER_STARS, NO_MATCH))
        if source in COPIES and stars + anything:
            limits.append(
                f"{source.quoted} had to use other stars for {stars:.0%} of reviews, "
                f"and any review at all for {anything:.0%}."
            )
    return limits
