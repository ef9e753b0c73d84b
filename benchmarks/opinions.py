"""The opinion reader: against people's labels, planted truth and sub-ratings, and its speed.

python benchmarks/opinions.py labels SHARED home.test book.test [--adapter FILE]
python benchmarks/opinions.py demo
python benchmarks/opinions.py hotels SHARED NAME      # NAME: the prepared hotels.csv.gz
python benchmarks/opinions.py counts                  # needs data sets named hotels, games, books
python benchmarks/opinions.py speed SHARED
"""

import runpy
import time
from pathlib import Path

import click
import pandas as pd
import torch

from whyrec.core.data.demo import sentence_truth, simulate
from whyrec.core.data.library import load_dataset
from whyrec.core.opinions.counts import TopicCount, count_topics, topic_counts
from whyrec.core.opinions.inference import tag
from whyrec.core.opinions.interests import reader_interests
from whyrec.core.opinions.merging import topic_keys
from whyrec.core.opinions.models import ADAPTER, encoder_folder
from whyrec.core.opinions.reader import read_texts
from whyrec.core.opinions.reading import opinions_in
from whyrec.core.opinions.spans import decode
from whyrec.core.opinions.stored import stored_opinions
from whyrec.core.opinions.topics import topics_of
from whyrec.core.text import sentences

SUB_RATINGS = {
    "sub_rooms": "rooms",
    "sub_location": "location",
    "sub_service": "staff",
    "sub_value": "price",
}
LEAST_JUDGES = 5
shared_argument = click.argument("shared", type=click.Path(exists=True, path_type=Path))


@click.group(help=__doc__)
def main():
    torch.set_num_threads(1)


@main.command()
@shared_argument
@click.argument("files", nargs=-1)
@click.option("--adapter", type=click.Path(exists=True, path_type=Path), default=ADAPTER)
def labels(shared, files, adapter):
    scorer = runpy.run_path(str(shared / "tools" / "score_opinions.py"))
    for name in files:
        reviews = scorer["read_gold"](shared / "data" / "opinions" / f"{name}.jsonl.gz")
        pairs = [(one["review_id"], part) for one in reviews for part in sentences(one["text"])]
        ids, parts = zip(*pairs, strict=True)
        rows = [
            {"review_id": ids[n], "aspect": parts[n][slice(*marked.aspect)], "side": marked.side}
            for n, chances in tag(parts, adapter)
            for marked in decode(parts[n], chances)
        ]
        print(name, {key: round(value, 3) for key, value in scorer["score"](reviews, rows).items()})


@main.command()
def demo():
    """Of the planted opinions in the demo's reviews, the share found with topic and side."""
    dataset, truth = load_dataset("demo"), sentence_truth()
    planted = [s for text in dataset.reviews["text"] for s in sentences(text) if s in truth]
    found = stored_opinions(dataset, planted)
    aspects = [truth[s][0] for s in planted] + [one.aspect for some in found for one in some]
    keys = dict(zip(aspects, topic_keys(dataset, aspects), strict=True))
    right = [
        {one.side for one in some if keys[one.aspect] == keys[truth[s][0]]} == {truth[s][1]}
        for s, some in zip(planted, found, strict=True)
    ]
    print(f"{sum(right) / len(right):.1%} of {len(right):,} planted opinions")
    readers = simulate().readers["interest"]
    named = {
        user: found[0].topic for user in readers.index if (found := reader_interests(dataset, user))
    }
    keys = zip(
        topic_keys(dataset, list(named.values())),
        topic_keys(dataset, readers[list(named)].tolist()),
        strict=True,
    )
    hits = sum(ours == theirs for ours, theirs in keys)
    print(f"{len(named)} of {len(readers)} readers have an interest, {hits} the planted one")


@main.command()
@shared_argument
@click.argument("name")
@click.option("--most", default=50, help="Reviews to read of each hotel, drawn at random.")
def hotels(shared, name, most):
    """Across hotels, the correlation of a topic's share of praise with the mean sub-rating."""
    dataset = load_dataset(name)
    source = pd.read_csv(shared / "data" / "raw" / "hotels.csv.gz")
    ratings = source[list(SUB_RATINGS)]
    means = ratings.where(ratings > 0).groupby(source["item"]).mean()
    sample = dataset.reviews.sample(frac=1, random_state=0).groupby("item").head(most)
    counts = pd.DataFrame(
        {"item": item, **vars(count)}
        for item, reviews in sample.groupby("item")
        for count in count_topics(opinions_in(dataset, reviews))
        if count.judges >= LEAST_JUDGES
    ).set_index("item")
    counts["share"] = counts["praise"] / (counts["praise"] + counts["complaints"])
    for column, topic in SUB_RATINGS.items():
        shares = counts["share"][counts["topic"] == topic]
        pearson, spearman = (shares.corr(means[column], how) for how in ("pearson", "spearman"))
        print(f"{topic} and {column}: r {pearson:.2f}, rho {spearman:.2f}, {len(shares)} hotels")


@main.command()
def counts():
    """Against opinion_counts.csv: model-labelled from whole reviews, before seeing the reader's."""
    expected = pd.read_csv(Path(__file__).with_name("opinion_counts.csv"), dtype={"item": str})
    rows = []
    for name, item, topic in expected[["data", "item", "topic"]].itertuples(index=False):
        dataset = load_dataset(name)
        (own_name,) = topics_of(dataset, item, [topic])
        found = (count for count in topic_counts(dataset, item) if count.topic == own_name)
        rows.append(vars(next(found, TopicCount(topic, 0, 0, 0))))
    columns = ["judges", "praise", "complaints"]
    found = pd.DataFrame(rows)[columns]
    print(expected.join(found.add_suffix(" found")).to_string(index=False))
    gaps = (found - expected[columns]).abs()
    print("Within 15%:", (gaps <= 0.15 * expected[columns]).sum().to_dict())
    print("Within two reviewers:", (gaps <= 2).sum().to_dict())
    print("Total, as a share:", (found.sum() / expected[columns].sum()).round(2).to_dict())


@main.command()
@shared_argument
def speed(shared):
    """Reviews a CPU-second. The plain pass only encodes, and only a review's first 512 tokens."""
    from transformers import BertModel, PreTrainedTokenizerFast

    model = BertModel.from_pretrained(encoder_folder()).eval()
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_file=str(encoder_folder() / "tokenizer.json"), pad_token="[PAD]"
    )

    @torch.inference_mode()
    def plain(texts):
        for start in range(0, len(texts), 32):
            options = {"padding": True, "truncation": True, "max_length": 512}
            model(**tokenizer(texts[start : start + 32], return_tensors="pt", **options))

    for name, size in [("raw/hotels", 96), ("benchmarks/games", 320), ("benchmarks/books", 320)]:
        texts = pd.read_csv(shared / "data" / f"{name}.csv.gz")["text"].dropna()
        texts, rates = texts.sample(size, random_state=0).tolist(), []
        for method in (plain, read_texts):
            method(texts[:2])
            started = time.process_time()
            method(texts)
            rates.append(size / (time.process_time() - started))
        print(f"{name}: plain {rates[0]:.1f}, reader {rates[1]:.1f}, {rates[1] / rates[0]:.1f}x")


if __name__ == "__main__":
    main()
