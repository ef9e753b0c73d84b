"""Measure the texts that people read, on the first rows of a split of a prepared data set.

python benchmarks/quality.py instruments attention-word grounded item-nn
"""

import argparse
from dataclasses import replace

import pandas as pd

from whyrec.core.data.library import load_dataset
from whyrec.core.generators.variant import Variant
from whyrec.core.study.authors import Author, Copier, Generated, People
from whyrec.core.study.measuring import TEXTS_TABLE, Effort, measure
from whyrec.core.study.scores import Scorer
from whyrec.core.study.sources import COPIES, HUMAN, source_of

MEASURES = ["bleu", "distinct", "loops", "tone", "on_topic", "copied", "backed", "specific"]


def author_of(model: str) -> Author:
    copies = {source.name: Copier(source) for source in COPIES}
    return copies.get(model) or Generated(source_of(Variant(model, decoding="best")), model, "best")


def evenly_over_stars(rows: pd.DataFrame) -> pd.DataFrame:
    """Reorders rows so that any first part of them is spread as evenly as the data allows."""
    return rows.iloc[rows.groupby("rating").cumcount().argsort(kind="stable")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name")
    parser.add_argument("models", nargs="+")
    parser.add_argument("--split", default="test")
    parser.add_argument("--rows", type=int, default=2000)
    parser.add_argument("--checked", type=int, default=100)
    parser.add_argument("--even", action="store_true", help="spread the rows over the stars")
    parser.add_argument("--told", nargs="+", default=["predicted", "true"], help="which stars")
    parser.add_argument("--out", help="a CSV file for the texts")
    options = parser.parse_args()
    dataset = load_dataset(options.name)
    rows = getattr(dataset, options.split)
    rows = (evenly_over_stars(rows) if options.even else rows).head(options.rows)
    scorer, effort = Scorer(), Effort.checking(len(rows), options.checked)
    scorer.add(HUMAN, measure(dataset, People(), rows, effort))
    for author in map(author_of, options.models):
        for told in options.told:
            source = replace(author.source, name=f"{author.source.name}, {told} stars")
            scorer.add(source, measure(dataset, author, rows, effort, told))
    statistics = {name: tables[TEXTS_TABLE] for (name, _), (tables,) in scorer.measured.items()}
    scores = scorer.table()
    scores = scores.assign(shown=scores["value"].map("{:.3f}".format))
    table = scores.pivot(index="source", columns="metric", values="shown")
    print(table.reindex(index=list(statistics), columns=MEASURES).fillna("").to_string())
    if options.out:
        texts = pd.concat(statistics, names=["source"])[["review_id", "item", "rating", "text"]]
        texts.to_csv(options.out)


if __name__ == "__main__":
    main()
