"""Another system's texts for `test` reviews: stored, and scored beside the baselines."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from ..data.dataset import Dataset
from ..data.reading.tables import read_table
from ..errors import InputError
from ..metrics.bertscore import model_folder
from ..progress import Progress, silent
from ..storage.store import Entry, Step
from ..text import shorten
from .authors import Author, Constant, Copier, People, Told, protected, scored_rows
from .measuring import Effort, measure
from .protocols import error_tables, predictor_stars
from .scores import Scorer
from .settings import StudySettings
from .sources import COPIES, MEAN, PREDICTOR, Source

IMPORTS = Step("imports", version=1)
# How thoroughly an import was last scored, so that the report repeats that from the cache.
_EFFORTS = Step("import-efforts", version=1)
_COLOUR = "#7E6BC4"
# By a header's letters alone, in lower case.
_HEADERS = {
    "reviewid": "review_id",
    "user": "user",
    "userid": "user",
    "item": "item",
    "itemid": "item",
    "text": "text",
    "predictedrating": "predicted_rating",
}


@dataclass(frozen=True)
class Imported(Author):
    entry: Entry
    # Whether the system was told the stars.
    true_ratings: bool

    @property
    def told(self) -> Told:
        return "true" if self.true_ratings else "predicted"

    @property
    def table(self) -> pd.DataFrame:
        """Its `text`, and any `predicted_rating`, by review_id."""
        return self.entry.read("texts.parquet").set_index("review_id")

    def texts(
        self, dataset: Dataset, rows: pd.DataFrame, told: Told, progress: Progress = silent
    ) -> pd.DataFrame | None:
        if told != self.told:
            return None
        texts = map(shorten, protected(self.table["text"][rows["review_id"]]))
        return pd.DataFrame({"text": list(texts), "note": ""})


@dataclass(frozen=True)
class ImportScores:
    """Each table has a row for each figure, with the columns of `Study.scores`."""

    source: Source
    true_ratings: bool
    scores: pd.DataFrame
    # People and the baselines on the same reviews. These were told what the system was told.
    baselines: pd.DataFrame
    sources: dict[str, Source]

    @property
    def beside_baselines(self) -> pd.DataFrame:
        return pd.concat([self.scores, self.baselines], ignore_index=True)


def score(
    dataset: Dataset,
    table: pd.DataFrame | str | Path,
    name: str | None = None,
    true_ratings: bool = False,
    bertscore: bool = False,
    checked: int = StudySettings.checked,
    progress: Progress = silent,
) -> ImportScores:
    """Score another system's texts for `test` reviews, and keep them for Compare and the report.

    The table has `text`, either `review_id` or `user` and `item`, and maybe `predicted_rating`.
    The sentences of `checked` texts are checked, which is the slow part.
    """
    if checked < 0:
        raise InputError(f"`checked` must be at least 0, not {checked}.")
    if bertscore:
        model_folder()
    name = name or ("texts" if isinstance(table, pd.DataFrame) else Path(table).name)
    imported = import_output(dataset, read_table(table), name, true_ratings)
    scored = _scores(dataset, imported, bertscore, checked, progress)
    (entry := _EFFORTS.entry(dataset, imported.entry)).delete()
    entry.fill(lambda: {"effort.json": [bertscore, checked]})
    return scored


def score_import(dataset: Dataset, imported: Imported) -> ImportScores:
    """As `score` last gave them. If it never did, only the measures of words, which are quick."""
    entry = _EFFORTS.entry(dataset, imported.entry)
    bertscore, checked = entry.read("effort.json") if entry.exists else (False, 0)
    return _scores(dataset, imported, bertscore, checked, silent)


def _scores(
    dataset: Dataset, imported: Imported, bertscore: bool, checked: int, progress: Progress
) -> ImportScores:
    table, rows, scorer = imported.table, scored_rows(dataset), Scorer()
    rows = rows[rows["review_id"].isin(table.index)]
    for author in (imported, People(), *map(Copier, COPIES), Constant()):
        effort = Effort.checking(len(rows), checked, bertscore)
        effort = replace(effort, checked=0) if isinstance(author, Copier) else effort
        tables = measure(dataset, author, rows, effort, imported.told, progress)
        if author is imported and "predicted_rating" in table:
            tables |= error_tables(rows, table["predicted_rating"][rows["review_id"]].to_numpy())
        scorer.add(author.source, tables)
    if "predicted_rating" in table:
        scorer.add(MEAN, error_tables(rows, dataset.train["rating"].mean()))
        scorer.add(PREDICTOR, error_tables(rows, predictor_stars(dataset, rows)))
    scores = scorer.table()
    is_own = scores["source"] == imported.source.name
    return ImportScores(
        imported.source, imported.true_ratings, scores[is_own], scores[~is_own], scorer.sources
    )


def import_output(dataset: Dataset, table: pd.DataFrame, name: str, true_ratings: bool) -> Imported:
    texts = _with_ids(dataset, table)
    if texts.empty:
        raise InputError("The file has no rows to score.")
    _refuse(texts["review_id"], texts["review_id"].duplicated(), "repeat a review")
    if "predicted_rating" in texts:
        stars = pd.to_numeric(texts["predicted_rating"], errors="coerce").astype(float)
        problem = "have a predicted_rating that is not a number"
        _refuse(texts["predicted_rating"], ~(stars.abs() < float("inf")), problem)
        texts = texts.assign(predicted_rating=stars)
    record = {"name": name, "true_ratings": true_ratings}
    entry = IMPORTS.entry(dataset, texts.to_numpy().tolist(), record)
    return _imported(entry.fill(lambda: {"texts.parquet": texts, "import.json": record}))


def list_imports(dataset: Dataset) -> list[Imported]:
    return [_imported(entry) for entry in IMPORTS.entries(dataset)]


def ids_to_fill(dataset: Dataset) -> pd.DataFrame:
    """The `test` pairs, with an empty column for another system's texts."""
    return dataset.test[["review_id", "user", "item", "title"]].assign(text="")


def _with_ids(dataset: Dataset, table: pd.DataFrame) -> pd.DataFrame:
    headers = {_HEADERS.get(re.sub("[^a-z]", "", one.lower())): one for one in table.columns[::-1]}
    found = pd.DataFrame({role: table[one] for role, one in headers.items() if role}).fillna("")
    keys = ["review_id"] if "review_id" in found else ["user", "item"]
    if not {*keys, "text"} <= {*found}:
        raise InputError(
            "The file needs the column text, and either review_id or both user and item. "
            f"It has: {', '.join(table.columns)}."
        )
    found[keys] = found[keys].apply(lambda ids: ids.str.strip())
    known = dataset.test[["review_id", "user", "item"]].drop_duplicates(keys)
    matched = found[keys].merge(known.assign(id=known["review_id"]), how="left", on=keys)["id"]
    problem = f"are not `test` reviews of {dataset.name}"
    _refuse(found[keys[-1]], matched.isna(), problem, "`whyrec export` lists each review's split.")
    has_stars = "predicted_rating" in found and (found["predicted_rating"] != "").any()
    columns = ["review_id", "text", *["predicted_rating"] * bool(has_stars)]
    return found.assign(review_id=matched.to_numpy())[columns]


def _refuse(cells: pd.Series, faulty: pd.Series, problem: str, way_out: str = "Mend them.") -> None:
    if faulty.any():
        example = cells[faulty.to_numpy()].iloc[0]
        raise InputError(
            f"{faulty.sum():,} of {len(cells):,} rows {problem}, such as {example!r}. {way_out}"
        )


def _imported(entry: Entry) -> Imported:
    record = entry.read("import.json")
    name = f"Imported: {record['name']}"
    told = "It was told the true stars." if record["true_ratings"] else "It was not told the stars."
    meaning = f"Another system's output. {told}"
    source = Source(name, f"{name} (import {entry.key[:4]})", _COLOUR, meaning, "import")
    return Imported(source, entry, record["true_ratings"])
