"""Time and peak memory on a simulated shop of the paper's size, times each given factor.

python benchmarks/scale.py 1 10
"""

import os
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import psutil

import whyrec

REVIEWS, USERS, ITEMS = 284_545, 30_698, 21_822
PAGES = ("overview", "try_it", "product", "recommend", "results", "data", "train", "compare")


def simulate(path: Path, factor: int) -> None:
    from whyrec.core.data import demo

    demo.simulate(REVIEWS * factor, USERS * factor, ITEMS * factor).reviews.to_parquet(path)


def prepare(path: Path) -> None:
    whyrec.prepare(path, "shop")


def train() -> str:
    times = []
    spec = whyrec.RunSpec("attention-word", overrides={"max_batches": 200})
    whyrec.train(whyrec.load_dataset("shop"), spec, progress=lambda _: times.append(time.time()))
    return f"{1000 * np.median(np.diff(times)):.0f} ms a batch"


def explain() -> None:
    for model in ("grounded", "attention-word"):
        whyrec.explain(whyrec.load_dataset("shop"), "reader-1", "book-1", model)


def recommend() -> None:
    whyrec.recommend(whyrec.load_dataset("shop"), "reader-1")


def show_page(name: str) -> None:
    from importlib import import_module

    import streamlit as st

    from whyrec.pages import parts

    parts.run_page(st.navigation([import_module(f"whyrec.pages.{name}").show]))


def pages() -> str:
    """Each page's first and second view, in seconds."""
    from streamlit.testing.v1 import AppTest

    seconds = {}
    for name in PAGES:
        app = AppTest.from_function(show_page, args=[name], default_timeout=900)
        app.query_params["data"] = "shop"
        for _ in range(2):
            started = time.perf_counter()
            assert not app.run().exception
            seconds.setdefault(name, []).append(f"{time.perf_counter() - started:.1f}")
    return ", ".join(f"{name} {'/'.join(both)}" for name, both in seconds.items())


def measure(step, *arguments) -> None:
    """Run a step in a new process, and watch its memory."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        process, peak = psutil.Process(pool.submit(os.getpid).result()), 0
        started, future = time.perf_counter(), pool.submit(step, *arguments)
        while not future.done():
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.05)
        seconds = time.perf_counter() - started
        note = future.result() or ""
        print(f"  {step.__name__:10} {seconds:6.1f} s {peak / 1e9:5.2f} GB  {note}", flush=True)


if __name__ == "__main__":
    for times in map(int, sys.argv[1:] or [1]):
        with tempfile.TemporaryDirectory() as os.environ["WHYREC_HOME"]:
            file = Path(os.environ["WHYREC_HOME"], "shop.parquet")
            print(f"{REVIEWS * times:,} reviews")
            measure(simulate, file, times)
            measure(prepare, file)
            for later in (train, explain, recommend, pages):
                measure(later)
