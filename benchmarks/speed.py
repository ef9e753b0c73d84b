"""Time whyrec and a plain baseline side by side: python benchmarks/speed.py REVIEWS [CASE...]

Each line gives the median of alternating runs, and the range of their ratios.
"""

import os
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Callable

import numpy as np
import torch
from plain import PlainDeepCoNN, PlainGenerator

import whyrec
from whyrec.core.data.dataset import Dataset, short_texts
from whyrec.core.generators.interface import true_attributes
from whyrec.core.generators.lstm.decoding import Decoder, greedy
from whyrec.core.generators.lstm.learner import NetworkLearner
from whyrec.core.generators.lstm.model import GREEDY_ROWS, Model
from whyrec.core.generators.registry import NETWORKS, generator_info
from whyrec.core.metrics.readability import readability
from whyrec.core.ratings import deepconn
from whyrec.core.study.authors import scored_rows
from whyrec.core.study.protocols import documents
from whyrec.core.training.hardware import describe
from whyrec.core.training.loop import batches_of_similar_length

REPEATS = 3


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def race(
    name: str, plain: Callable[[], object], ours: Callable[[], object], share: float = 1
) -> None:
    """`share` is the part of our work that the baseline is given, where all would take too long."""
    times = [(seconds(plain) / share, seconds(ours)) for _ in range(REPEATS)]
    slow, fast = map(statistics.median, zip(*times, strict=True))
    ratios = [first / second for first, second in times]
    print(
        f"{name:34} plain {slow:8.3f} s   whyrec {fast:7.3f} s   "
        f"{slow / fast:5.1f}x ({min(ratios):.1f} to {max(ratios):.1f})",
        flush=True,
    )


def pair_of(dataset: Dataset, name: str) -> tuple[Model, PlainGenerator]:
    torch.manual_seed(0)
    kind, settings = generator_info(name).network, whyrec.RunSpec(name, "paper").settings
    model = Model.untrained(kind, settings, True, dataset.train)
    ids = model.ids
    sizes = len(model.vocabulary), len(ids.users) + 1, len(ids.items) + 1, len(ids.ratings)
    return model, PlainGenerator(name, *sizes)


class Trainers:
    """Both sides of one model at size `paper`, each with its own way of making batches."""

    def __init__(self, dataset: Dataset, name: str, reviews: int) -> None:
        self.model, self.plain = pair_of(dataset, name)
        self.learner = NetworkLearner(self.model, dataset)
        self.optimizer = torch.optim.RMSprop(self.plain.parameters(), 0.002, 0.95)
        self.random = np.random.default_rng(0)
        corpus = self.learner.train
        self.reviews = corpus.tokens[1:].long().split(corpus.lengths.tolist())
        # Whole batches from an epoch of ours, spread evenly over the lengths.
        batches = batches_of_similar_length(corpus.lengths, 50, self.random)
        batches.sort(key=lambda rows: corpus.lengths[rows].mean())
        count = min(len(batches), reviews // 50)
        picked = ((np.arange(count) + 0.5) * len(batches) / count).astype(int)
        self.batches = [batches[n] for n in self.random.permutation(picked)]

    def train_plain(self) -> None:
        rows = self.random.permutation(np.concatenate(self.batches))
        for batch in np.array_split(rows, len(self.batches)):
            conditions = self.learner.train.conditions.rows(torch.from_numpy(batch))
            self.plain.learn(self.optimizer, [self.reviews[row] for row in batch], conditions)

    def train_ours(self) -> None:
        for rows in self.batches:
            self.learner.learn(rows, 0)


def training(dataset: Dataset) -> None:
    for name in NETWORKS:
        reviews = 250 if generator_info(name).network.unit == "word" else 100
        trainers = Trainers(dataset, name, reviews)
        trainers.train_ours()
        race(f"Train {name}, {reviews} reviews", trainers.train_plain, trainers.train_ours)


def losses(dataset: Dataset) -> None:
    """Speed must not cost quality: the loss on `validate`, from the same weights and reviews."""
    trainers = Trainers(dataset, "context-word", 5000)
    start = {}
    for name, weight in trainers.model.network.state_dict().items():
        name = name.replace("tokens", "words").replace("helpful_ratio", "helpful")
        start[re.sub(r"lstm\.(\d)\.(.*)0", r"lstm.\2\1", name)] = weight
    trainers.plain.load_state_dict(start)
    trainers.train_plain()
    trainers.train_ours()
    validate = trainers.learner.validation
    reviews = validate.tokens[1:].long().split(validate.lengths.tolist())
    total = 0.0
    with torch.no_grad():
        for rows in validate.by_length(50):
            conditions = validate.conditions.rows(torch.from_numpy(rows))
            loss = trainers.plain.eval().loss([reviews[row] for row in rows], conditions)
            total += loss.item() * validate.lengths[rows].sum()
    ours = trainers.learner.validate()["validate_loss"]
    print(f"Loss on validate, context-word     plain {total / validate.lengths.sum():.3f}", end="")
    print(f"   whyrec {ours:.3f}", flush=True)


def generation(dataset: Dataset) -> None:
    """Untrained weights, so each text is made to end where its real review does."""
    for name, count in [(n, c) for c in (GREEDY_ROWS, 1) for n in ("context-word", "concat-char")]:
        model, plain = pair_of(dataset, name)
        rows = dataset.test.head(count)
        corpus = model.corpus(short_texts(rows), true_attributes(dataset, rows))
        lengths = torch.from_numpy(corpus.lengths)
        lengths = lengths if count > 1 else torch.tensor([50 if model.kind.unit == "word" else 200])
        decoder = Decoder(model.network.eval())

        def ended(logits, live, written, lengths=lengths):
            token = greedy(logits, live, written[:, :0])
            return token * (lengths[live] > written.shape[1] + 1)

        conditions = corpus.conditions
        race(
            f"Write {count} with {name}",
            lambda: plain.write(conditions, lengths),  # noqa: B023
            lambda: decoder.decode(conditions, ended, int(lengths.max())),  # noqa: B023
        )


def ratings(dataset: Dataset) -> None:
    rows = scored_rows(dataset).head(2000)
    texts, stars = short_texts(rows), rows["rating"].to_numpy()
    made = documents(rows, texts, texts, "published")
    ours = deepconn.Trainer(made, {}, stars, np.arange(len(rows)))
    sides = [[ours.windows.of(row[None])[0][:, 1] for row in s] for s in (made.user, made.item)]
    sizes = deepconn.WORD_SIZE, deepconn.FILTERS, deepconn.LATENT_SIZE, deepconn.FACTORS
    plain = PlainDeepCoNN(len(ours.model.words), *sizes)
    optimizer = torch.optim.AdamW(plain.parameters(), deepconn.LEARNING_RATE)

    def plain_epoch() -> None:
        for batch in torch.randperm(len(rows)).split(deepconn.BATCH_SIZE):
            predicted = plain(*([side[n] for n in batch.tolist()] for side in sides))
            optimizer.zero_grad()
            torch.nn.functional.mse_loss(predicted, ours.ratings[batch]).backward()
            optimizer.step()

    race(f"DeepCoNN, epoch of {len(rows)} pairs", plain_epoch, ours.train_epoch)


def measures(dataset: Dataset) -> None:
    import textstat

    texts = short_texts(dataset.reviews.head(50_000))
    formulas = (
        textstat.coleman_liau_index,
        textstat.flesch_reading_ease,
        textstat.smog_index,
        textstat.dale_chall_readability_score,
    )
    readability(texts[:1])
    race(
        f"Readability of {len(texts)} texts",
        lambda: [formula(text) for text in texts[::5] for formula in formulas],
        lambda: readability(texts),
        share=len(texts[::5]) / len(texts),
    )


CASES = {case.__name__: case for case in (training, losses, generation, ratings, measures)}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["WHYREC_HOME"]:
        arguments = sys.argv[1:]
        data = whyrec.prepare(arguments[0], "bench") if arguments else whyrec.load_dataset("demo")
        print(f"{len(data.reviews):,} reviews on {describe(torch.device('cpu'))}")
        for chosen in arguments[1:] or CASES:
            CASES[chosen](data)
