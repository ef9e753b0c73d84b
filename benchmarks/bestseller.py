"""Time and peak memory of `recommend --all`, with half of 60,000 reviews on one of 20 products."""

import os
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil

import whyrec
from whyrec.core.data.demo import simulate

REVIEWS, PRODUCTS = 60_000, 20

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["WHYREC_HOME"]:
        rows = np.arange(REVIEWS)
        reviews = simulate(REVIEWS, 6000, 60).reviews[["rating", "text"]]
        items = np.where(rows % 2, 0, 1 + rows // 2 % (PRODUCTS - 1))
        whyrec.prepare(reviews.assign(user=rows * 3 // 4, item=items), "shop")
        command = [Path(sys.executable).with_name("whyrec"), "recommend", "shop", "--all"]
        out = Path(os.environ["WHYREC_HOME"], "top.csv")
        started, peak = time.perf_counter(), 0
        process = psutil.Popen([*command, "--out", out, *sys.argv[1:]])
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(one.memory_info().rss for one in family))
            time.sleep(0.2)
        print(f"{time.perf_counter() - started:.0f} s, {peak / 1e9:.2f} GB in all its processes")
