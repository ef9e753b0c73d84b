"""Scores and the reviews behind them, as tables for people to read."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..data.dataset import Dataset
from ..metrics.catalog import METRICS
from ..metrics.readability import READABILITY
from ..study.protocols import PROTOCOLS
from ..study.results import Study
from ..study.sources import source_info
from .charts import bin_edges, bin_of

EXAMPLE_ROWS = 200


def with_interval(metric: str, value: float, low: float, high: float) -> str:
    show = METRICS[metric].show
    return show(value) if np.isnan(low) else f"{show(value)} ({show(low)} to {show(high)})"


def score_table(scores: pd.DataFrame, metrics: Sequence[str] | None = None) -> pd.DataFrame:
    """A row for each source and a column for each measure, with 95% intervals."""
    cells: dict[str, dict[str, str]] = {}
    for row in scores.to_dict("records"):
        if metrics is None or row["metric"] in metrics:
            protocol = f", {row['protocol']}" if isinstance(row["protocol"], str) else ""
            text = with_interval(row["metric"], row["value"], row["low"], row["high"])
            if not np.isnan(p := row["p_value"]):
                text += ", p < 0.001" if p < 0.001 else f", p = {p:.3f}"
            column = cells.setdefault(METRICS[row["metric"]].label + protocol, {})
            column[source_info(row["source"]).label] = text
    return pd.DataFrame(cells).fillna("").rename_axis("Source").reset_index()


def study_tables(study: Study) -> dict[str, pd.DataFrame]:
    """Every figure of a study, in tables narrow enough to print."""
    discrepancies = [name for name in METRICS if name.startswith("discrepancy")]
    tables = {
        "Likeness and tone": score_table(study.scores, ["bleu", "personal", "tone"]),
        "Reading level": score_table(study.scores, READABILITY),
        "Variety and truth": score_table(study.scores, ["distinct", "loops", "on_topic", "backed"]),
        "Surprise": score_table(study.scores, ["perplexity", "bits_per_character"]),
        "Rating error": score_table(study.scores, ["rmse"]),
        **{
            f"Error by star: {name}": score_table(study.protocol_scores(name), discrepancies)
            for name in PROTOCOLS
        },
    }
    return {heading: table for heading, table in tables.items() if len(table)}


def study_latex(study: Study) -> str:
    return "\n".join(f"% {name}\n{latex(table)}" for name, table in study_tables(study).items())


def evidence_table(evidence: Sequence[dict[str, Any]]) -> pd.DataFrame:
    names = {"advantage": "Advantage", "low": "From", "high": "To"}
    return pd.DataFrame(
        {
            "Source": source_info(row["source"]).label,
            "Against": source_info(row["against"]).label,
            **{label: round(row[name], 3) for name, label in names.items()},
        }
        for row in evidence
    )


def latex(table: pd.DataFrame) -> str:
    """A booktabs table in which every cell is plain text."""
    plain = table.rename(columns=lambda name: name.replace("★", "stars"))
    styler = plain.style.format(escape="latex", precision=3).format_index(escape="latex", axis=1)
    return styler.hide(axis="index").to_latex(hrules=True).replace("p < ", "p $<$ ")


def reviews_behind(
    dataset: Dataset,
    texts: pd.DataFrame,
    human: pd.DataFrame,
    metric: str,
    bin_number: int | None = None,
) -> pd.DataFrame:
    """A source's texts beside the real ones: those in one bin of a distribution, or the first."""
    if bin_number is not None:
        texts = texts[bin_of(texts[metric], bin_edges(human[metric])) == bin_number]
    texts = texts.head(EXAMPLE_ROWS)
    table = _beside_real(dataset, texts, human).assign(Text=texts["text"].to_numpy())
    name, values = review_values(texts, metric)
    return table.assign(**{name: values.round(2).to_numpy()})


def ratings_behind(
    dataset: Dataset, study: Study, source: str, protocol: str, star: int | None = None
) -> pd.DataFrame:
    """The pairs that DeepCoNN was scored on, the largest misses first."""
    pairs = (
        study.ratings if star is None else study.ratings[study.ratings["rating"].round() == star]
    )
    predicted = pairs[f"{protocol}/{source}"]
    worst = (predicted - pairs["rating"]).abs().nlargest(EXAMPLE_ROWS).index
    table = _beside_real(dataset, pairs.loc[worst], study.statistics["human"])
    return table.assign(**{"Predicted stars": predicted[worst].round(2).to_numpy()})


def widest_differences(
    dataset: Dataset, named: dict[str, pd.DataFrame], human: pd.DataFrame, metric: str
) -> pd.DataFrame:
    """The reviews on which two sources' texts differ most by one measure."""
    tables = {name: table.set_index("review_id", drop=False) for name, table in named.items()}
    first, second = (review_values(table, metric)[1] for table in tables.values())
    widest = (first - second).dropna().abs().nlargest(EXAMPLE_ROWS).index
    result = _beside_real(dataset, next(iter(tables.values())).loc[widest], human)
    for name, table in tables.items():
        measure, values = review_values(table.loc[widest], metric)
        label = source_info(name).label
        result[label] = table["text"][widest].to_numpy()
        result[f"{measure}: {label}"] = values.round(2).to_numpy()
    return result


def review_values(texts: pd.DataFrame, metric: str) -> tuple[str, pd.Series]:
    """The name and the values of the number for each review that lies behind a measure."""
    if metric in ("bleu", "personal"):
        return "Word pairs shared", texts["matched_2"]
    if metric == "tone":
        return "Tone (-1 to 1)", texts["polarity"]
    if metric in texts:
        return METRICS[metric].label.removeprefix("Gap in "), texts[metric].astype(float)
    return "Words and marks", texts["length"]


def _beside_real(dataset: Dataset, rows: pd.DataFrame, human: pd.DataFrame) -> pd.DataFrame:
    real = human.set_index("review_id").loc[rows["review_id"]]
    columns = {"Product": dataset.titles[real["item"]], "Stars": real["rating"]}
    columns["Real review"] = real["text"]
    return pd.DataFrame({name: column.to_numpy() for name, column in columns.items()})
