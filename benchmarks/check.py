"""Measure the check on hard pairs, and on model-labelled sentences from real generators.

python benchmarks/check.py DATA_FOLDER [--split dev] [--more LABELLED.csv] [--errors]

DATA_FOLDER has checks.csv, peers/ and benchmarks/. check_labels.csv points into the texts of
peers/, so it holds none of them. LABELLED.csv has dataset, item, sentence and backed.
"""

import argparse
import time
from pathlib import Path

import pandas as pd

from whyrec.core.data.dataset import Dataset
from whyrec.core.opinions.check import JUDGE, check_sentences
from whyrec.core.storage.store import key_of
from whyrec.core.text import sentences

HERE = Path(__file__).parent


def dataset_of(reviews: pd.DataFrame) -> Dataset:
    usual = {
        "rating": 3.0,
        "helpful_ratio": float("nan"),
        "date": "",
        "title": "",
        "split": "train",
    }
    reviews = reviews.assign(**{name: usual[name] for name in usual.keys() - set(reviews)})
    return Dataset(key_of(reviews["text"].tolist()), "check", reviews.reset_index(drop=True))


def pairs(table: pd.DataFrame) -> tuple[Dataset, pd.DataFrame]:
    """Each review is the only one of its own product."""
    ids = table.index.astype(str)
    reviews = pd.DataFrame({"review_id": ids, "user": ids, "item": ids, "text": table["review"]})
    return dataset_of(reviews), table.assign(item=ids)


def benchmark(folder: Path, name: str) -> pd.DataFrame:
    names = {"review_id": str, "user": str, "item": str}
    return pd.read_csv(folder / "benchmarks" / f"{name}.csv.gz", dtype=names)


def peers(folder: Path, split: str) -> tuple[Dataset, pd.DataFrame]:
    reviews = benchmark(folder, "instruments")
    labels = pd.read_csv(HERE / "check_labels.csv", dtype={"review_id": str})
    texts = pd.concat(
        pd.read_csv(folder / "peers" / f"instruments.{name}.csv.gz", dtype=str).assign(source=name)
        for name in labels["source"].unique()
    )
    table = labels[labels["split"] == split].merge(texts).merge(reviews[["review_id", "item"]])
    table["sentence"] = [sentences(row.text)[row.place] for row in table.itertuples()]
    return dataset_of(reviews).held_out(), table


def measure(name: str, dataset: Dataset, table: pd.DataFrame, options: argparse.Namespace) -> None:
    start = time.process_time()
    requests = [(row.item, row.sentence, "") for row in table.itertuples()]
    answers = check_sentences(dataset, requests, JUDGE if options.judge else None)
    seconds = (time.process_time() - start) / len(table)
    table = table.assign(backing=[one.backing.text if one.backing else "" for one in answers])
    table = table[[not one.is_quote for one in answers]]
    said, true = table["backing"] != "", table["backed"] == 1
    right = (said & true).sum()
    print(
        f"{name}: {(said == true).sum()} of {len(table)} right, {(said & ~true).sum()} falsely "
        f"backed; precision {right / said.sum():.3f}, recall {right / true.sum():.3f} of "
        f"{true.sum()}; {seconds:.3f} CPU seconds a sentence"
    )
    for row in table[said != true].itertuples() if options.errors else ():
        print(f"  {row.backed} {row.sentence} <= {getattr(row, 'review', row.backing)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--more", type=Path)
    parser.add_argument("--judge", action="store_true", help="use the study's larger model")
    parser.add_argument("--errors", action="store_true", help="print each wrong answer")
    options = parser.parse_args()
    measure("checks.csv", *pairs(pd.read_csv(options.folder / "checks.csv")), options)
    own = pd.read_csv(HERE / "check_pairs.csv")
    measure(
        f"check_pairs.csv, {options.split}", *pairs(own[own["split"] == options.split]), options
    )
    measure(f"peers, {options.split}", *peers(options.folder, options.split), options)
    if options.more:
        for name, table in pd.read_csv(options.more, dtype={"item": str}).groupby("dataset"):
            dataset = dataset_of(benchmark(options.folder, name)).held_out()
            measure(f"{options.more.name}, {name}", dataset, table, options)


if __name__ == "__main__":
    main()
