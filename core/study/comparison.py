"""Any runs and other systems' outputs side by side, with no study needed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from ..data.dataset import Dataset
from ..errors import InputError
from ..generators.baselines import BASELINES
from ..generators.variant import Variant
from ..metrics.catalog import METRICS, text_metrics
from ..reporting.tables import with_interval
from ..storage.store import Entry, Step
from ..training.runs import list_runs
from .scores import Scorer
from .sources import BEST, NETWORKS, READY_MODELS, source_info
from .texts import HUMAN, Source, scored_rows, statistics_of, text_statistics

IMPORTS = Step("imports", version=1)


@dataclass(frozen=True)
class Imported:
    """Another system's texts, and whether it was told the stars."""

    name: str
    entry: Entry
    true_ratings: bool

    def statistics(self, dataset: Dataset, rows: pd.DataFrame) -> pd.DataFrame:
        texts = self.entry.read("texts.parquet").set_index("review_id")["text"]
        covered = rows[rows["review_id"].isin(texts.index)]
        if covered.empty:
            raise InputError(f"{self.name} has no text for these reviews. Compare on more reviews.")
        return text_statistics(dataset, covered, texts[covered["review_id"]].tolist())


def import_output(dataset: Dataset, table: pd.DataFrame, name: str, true_ratings: bool) -> Imported:
    """Store a table of `review_id` and `text` that was written for `test` reviews."""
    if missing := [column for column in ("review_id", "text") if column not in table]:
        raise InputError(
            f"The file has no column {missing[0]!r}. It needs review_id and text; "
            f"it has: {', '.join(table.columns)}."
        )
    texts = table[["review_id", "text"]].fillna("")
    ids = texts["review_id"]
    problems = {
        f"are not `test` reviews of {dataset.name}": ~ids.isin(dataset.test["review_id"]),
        "repeat a review": ids.duplicated(),
    }
    for problem, faulty in problems.items():
        if faulty.any():
            raise InputError(
                f"{faulty.sum():,} of {len(ids):,} rows {problem}, such as "
                f"{ids[faulty].iloc[0]!r}. `whyrec export` lists each review's id and split."
            )
    if texts.empty:
        raise InputError("The file has no rows to score.")
    record = {"name": name, "true_ratings": true_ratings}
    entry = IMPORTS.entry(dataset, texts.to_numpy().tolist(), record)
    entry.fill(lambda: {"texts.parquet": texts, "import.json": record})
    return _imported(entry)


def score_import(dataset: Dataset, imported: Imported) -> pd.DataFrame:
    """The import's scores, and people's on the same reviews."""
    texts = imported.statistics(dataset, scored_rows(dataset))
    rows = scored_rows(dataset)[scored_rows(dataset)["review_id"].isin(texts["review_id"])]
    statistics = {"human": statistics_of(dataset, HUMAN, rows), imported.name: texts}
    return Scorer(statistics, dataset.english).table()


def comparable(dataset: Dataset) -> dict[str, Source | Imported]:
    """Everything that can be compared, by a name that no other has."""
    found: list[Source | Imported] = [Source(name, name) for name in READY_MODELS]
    for run in list_runs(dataset):
        name, model = Variant.of(run.spec).name, run.spec.model
        found.append(Source(name, model, run.id))
        if model in NETWORKS:
            found.append(Source(name + BEST, model, run.id, "best"))
    labels = {run.id: run.id[:4] for run in list_runs(dataset)}
    found += [Source(name, name) for name in BASELINES]
    found += map(_imported, IMPORTS.entries(dataset))
    named: dict[str, Source | Imported] = {}
    for source in found:
        name = source.name
        if name in named:
            detail = (
                source.entry.key[:4] if isinstance(source, Imported) else labels[source.run or ""]
            )
            name = f"{name} ({detail})"
        named[name] = source
    return named


@lru_cache(maxsize=8)
def compare(
    dataset: Dataset, sources: Sequence[tuple[str, Source | Imported]], rows: int, told_stars: bool
) -> tuple[Scorer, pd.DataFrame]:
    """Statistics on a sample of `test`, and a table of figures and paired differences."""
    sample = scored_rows(dataset).head(rows)
    statistics = {"human": statistics_of(dataset, HUMAN, sample)}
    told = {}
    for name, source in sources:
        if isinstance(source, Imported):
            statistics[name], told[name] = source.statistics(dataset, sample), source.true_ratings
        else:
            statistics[name] = statistics_of(
                dataset, source, sample, "true" if told_stars else "predicted"
            )
            told[name] = told_stars
    scorer = Scorer(statistics, dataset.english)
    return scorer, _table(scorer, told)


def _table(scorer: Scorer, told: dict[str, bool]) -> pd.DataFrame:
    first = next(iter(told))
    measured = {s: text_metrics(t, s, scorer.english) for s, t in scorer.statistics.items()}
    columns = {}
    for source, metrics in measured.items():
        label = source_info(source).label
        columns[label] = {
            "Told the true stars": {True: "yes", False: "no", None: ""}[told.get(source)],
            "Reviews": f"{len(scorer.statistics[source]):,}",
        }
        gains = {}
        for metric in metrics:
            info, estimate = METRICS[metric], scorer.estimate(source, metric)
            row = f"{info.label} ({info.direction})"
            columns[label][row] = with_interval(metric, estimate.value, *estimate.interval())
            if source not in ("human", first) and metric in measured[first]:
                gain = scorer.advantage(source, first, metric)
                low, high = gain.interval()
                word = (
                    "" if np.isnan(low) else ("worse: ", "unclear: ", "better: ")[gain.sign() + 1]
                )
                gains[row] = word + with_interval(metric, gain.value, low, high)
        if gains:
            columns[f"{label}: advantage over the first"] = gains
    return pd.DataFrame(columns).fillna("").rename_axis("Measure").reset_index()


def _imported(entry: Entry) -> Imported:
    record = entry.read("import.json")
    return Imported(f"Imported: {record['name']}", entry, record["true_ratings"])
