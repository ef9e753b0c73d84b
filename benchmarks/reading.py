"""Reading and filtering gzipped JSON Lines: whyrec beside pandas, on simulated Amazon reviews.

    python benchmarks/reading.py                                # 300,000 reviews, three times
    python benchmarks/reading.py --reviews 5000000 --repeats 1 --only whyrec

Both sides read the file, drop empty and repeated reviews, apply the filter and write Parquet.
whyrec also cleans the text, removes contact details, splits and makes the content key. Each run
has a process of its own, so that its peak memory is its own. Imports are not timed.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import psutil
from isal import igzip

from whyrec.core.data.demo import simulate
from whyrec.core.data.prepare import store_reviews

_BLOCK = 50_000


def write_reviews(path: Path, count: int) -> None:
    """Amazon 2014's layout, about 90 words a review, with users and items growing with `count`."""
    random = np.random.default_rng(0)
    texts = pl.Series(simulate().reviews["text"])
    with igzip.open(path, "wb") as file:
        for start in range(0, count, _BLOCK):
            size = min(_BLOCK, count - start)
            paragraphs = random.geometric(1 / 3.2, size)
            drawn = {
                "row": np.repeat(np.arange(size), paragraphs),
                "text": texts[random.integers(len(texts), size=paragraphs.sum())],
            }
            joined = pl.DataFrame(drawn).group_by("row", maintain_order=True).agg("text")
            # As in real files, one review in ten has entities, and one in five has double spaces.
            extras = ["", "  Really.", " A &#34;must&#34;."]
            endings = random.choice(extras, size, p=(0.7, 0.2, 0.1))
            total = random.poisson(1.5, size)
            users, items = ((random.random(size) ** 3 * count / n).astype(int) for n in (10, 14))
            rows = {
                "reviewerID": [f"A{user:013X}" for user in users],
                "asin": [f"B{item:09X}" for item in items],
                "reviewerName": "Reader",
                "helpful": np.column_stack([random.binomial(total, 0.7), total]),
                "reviewText": joined["text"].list.join(" ") + pl.Series(endings),
                "overall": random.integers(1, 6, size).astype(float),
                "summary": joined["text"].list.first().str.slice(0, 25),
                "unixReviewTime": random.integers(10**9, 14 * 10**8, size),
                "reviewTime": "02 28, 2014",
            }
            file.write(pl.DataFrame(rows).write_ndjson().encode())


def with_pandas(path: Path, preset: str) -> int:
    rows = pd.read_json(path, lines=True, dtype={"reviewerID": str, "asin": str})
    rows = rows[["reviewerID", "asin", "overall", "helpful", "reviewText"]]
    rows = rows[rows["reviewText"].str.strip() != ""].drop_duplicates(["reviewerID", "asin"])
    if preset == "paper":
        rows = rows[rows["reviewText"].str.split().str.len() <= 70]
        rows = rows[rows["helpful"].str[0] >= 1]
        before = -1
        while len(rows) != before:
            before = len(rows)
            sizes = [rows.groupby(ids)[ids].transform("size") for ids in ("reviewerID", "asin")]
            rows = rows[(sizes[0] >= 5) & (sizes[1] >= 5)]
    rows.to_parquet(path.with_name("pandas.parquet"))
    return len(rows)


def with_whyrec(path: Path, preset: str) -> int:
    return int(store_reviews(path, "benchmark", filter=preset)["reviews"])


READERS = {"pandas": with_pandas, "whyrec": with_whyrec}


def measure(reader: str, path: Path, preset: str) -> dict[str, float]:
    with tempfile.TemporaryDirectory(dir=path.parent) as home:
        child = psutil.Popen(
            [sys.executable, __file__, "--child", reader, str(path), preset],
            stdout=subprocess.PIPE,
            env={**os.environ, "WHYREC_HOME": home},
        )
        peak = 0
        while child.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, child.memory_info().rss)
            time.sleep(0.02)
        return {**json.loads(child.communicate()[0]), "peak": peak / 1e9}


def compare(path: Path, preset: str, readers: list[str], repeats: int) -> None:
    rounds = [[measure(reader, path, preset) for reader in readers] for _ in range(repeats)]
    medians = []
    for reader, runs in zip(readers, zip(*rounds, strict=True), strict=True):
        seconds = [run["seconds"] for run in runs]
        medians.append(statistics.median(seconds))
        print(
            f"{preset:<6}{reader:<8}{medians[-1]:7.2f} s ({min(seconds):.2f} to {max(seconds):.2f})"
            f"  CPU {statistics.median(run['cpu'] for run in runs):6.2f} s"
            f"  peak {max(run['peak'] for run in runs):.2f} GB  kept {runs[0]['kept']:,}"
        )
    if len(medians) == 2:
        print(f"{preset:<6}whyrec is {medians[0] / medians[1]:.1f}x as fast")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--reviews", type=int, default=300_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--only", choices=READERS, help="pandas needs about 9 GB a million reviews")
    parser.add_argument("--child", nargs=3, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.child:
        reader, path, preset = options.child
        wall, cpu = time.perf_counter(), time.process_time()
        kept = READERS[reader](Path(path), preset)
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        print(json.dumps({"kept": kept, "seconds": wall, "cpu": cpu}))
        return
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "reviews.json.gz"
        write_reviews(path, options.reviews)
        print(f"{options.reviews:,} reviews, {path.stat().st_size / 1e6:.0f} MB gzipped")
        for preset in ("paper", "keep"):
            compare(
                path, preset, [options.only] if options.only else list(READERS), options.repeats
            )


if __name__ == "__main__":
    main()
