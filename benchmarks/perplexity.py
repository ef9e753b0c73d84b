"""Time to a peer's perplexity: python benchmarks/perplexity.py REVIEWS PERPLEXITY EPOCHS

The peer reached PERPLEXITY in EPOCHS. Its time is projected from the plain context model, which
has the same shapes. It takes no stars, so whyrec is scored with predicted ones.
"""

import os
import statistics
import sys
import tempfile
from functools import partial

import numpy as np
from speed import REPEATS, Trainers, seconds

import whyrec
from whyrec.core.explaining.explain import requests_for
from whyrec.core.generators.loading import load_generator

MODEL, TIMED_REVIEWS = "context-word", 500


def main(file: str, target: str, peer_epochs: str) -> None:
    dataset = whyrec.prepare(file, "bench")
    trainers = Trainers(dataset, MODEL, TIMED_REVIEWS)
    plain = statistics.median(seconds(trainers.train_plain) for _ in range(REPEATS))
    plain *= int(peer_epochs) * len(dataset.train) / TIMED_REVIEWS
    print(f"plain, {peer_epochs} epochs: {plain:.0f} s")

    def perplexity(spec: whyrec.RunSpec, split: str) -> float:
        rows = getattr(dataset, split).head(2000)
        _, stars = requests_for(dataset.held_out(), rows[["user", "item"]])
        writer = load_generator(dataset, run=whyrec.train(dataset, spec).id)
        nats, tokens = writer.negative_log_likelihood(
            rows.assign(rating=stars, helpful_ratio=np.nan)
        )
        return float(np.exp(nats.sum() / tokens.sum()))

    for epochs in range(1, 6):
        settings = {"epochs": epochs, "max_batches": 0}
        specs = [whyrec.RunSpec(MODEL, seed=seed, overrides=settings) for seed in range(REPEATS)]
        times = [seconds(partial(whyrec.train, dataset, specs[0]))]
        if perplexity(specs[0], "validate") <= float(target):
            times += [seconds(partial(whyrec.train, dataset, spec)) for spec in specs[1:]]
            for spec, ours in zip(specs, times, strict=True):
                reached = f"perplexity {perplexity(spec, 'test'):.1f} on test"
                print(f"whyrec, {epochs} epochs: {ours:.1f} s, {plain / ours:.0f}x, {reached}")
            return
    print("whyrec did not reach it in five epochs.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["WHYREC_HOME"]:
        main(*sys.argv[1:])
