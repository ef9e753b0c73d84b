"""Measure the texts that people read, on the first rows of a split of a prepared data set.

python benchmarks/quality.py instruments attention-word grounded item-nn
"""

import argparse

import pandas as pd

from whyrec.core.data.library import load_dataset
from whyrec.core.study.scores import Scorer
from whyrec.core.study.texts import HUMAN, Source, statistics_of

MEASURES = ["bleu", "distinct", "loops", "tone", "on_topic", "backed", "perplexity"]


def evenly_over_stars(rows: pd.DataFrame) -> pd.DataFrame:
    """Reorders rows so that any first part of them is spread as evenly as the data allows."""
    return rows.iloc[rows.groupby("rating").cumcount().argsort(kind="stable")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name")
    parser.add_argument("models", nargs="+")
    parser.add_argument("--split", default="test")
    parser.add_argument("--rows", type=int, default=2000)
    parser.add_argument("--even", action="store_true", help="spread the rows over the stars")
    parser.add_argument("--told", nargs="+", default=["predicted", "true"], help="which stars")
    parser.add_argument("--out", help="a CSV file for the texts")
    options = parser.parse_args()
    dataset = load_dataset(options.name)
    rows = getattr(dataset, options.split)
    rows = (evenly_over_stars(rows) if options.even else rows).head(options.rows)
    statistics = {"human": statistics_of(dataset, HUMAN, rows)}
    for model in options.models:
        for told in options.told:
            source = Source(model, model, decoding="best")
            statistics[f"{model}, {told} stars"] = statistics_of(dataset, source, rows, told)
    scores = Scorer(statistics).table()
    scores = scores.assign(shown=scores["value"].map("{:.3f}".format))
    table = scores.pivot(index="source", columns="metric", values="shown")
    print(table.reindex(index=list(statistics), columns=MEASURES).fillna("").to_string())
    if options.out:
        texts = pd.concat(statistics, names=["source"])[["review_id", "item", "rating", "text"]]
        texts.to_csv(options.out)


if __name__ == "__main__":
    main()
