"""Time `grounded` on a made-up bestseller: python benchmarks/quotes.py [REVIEWS]

Its sentences repeat, so the models have little to read, and what is left is the choosing.
"""

import random
import resource
import sys
import time

import pandas as pd
from check import dataset_of

from whyrec.core.generators.interface import Attributes
from whyrec.core.generators.quotes.grounded import GroundedGenerator
from whyrec.core.opinions.check import check

PARTS = ("lid", "handle", "cord", "switch", "spout", "filter", "price", "design")
VERDICTS = {5: ("great", "excellent", "sturdy", "lovely"), 1: ("awful", "poor", "flimsy")}
REASONS, SLIDES = 300_000, 2000


def bestseller(count: int) -> pd.DataFrame:
    ratings = random.choices([5, 1], [4, 1], k=count)
    texts = [
        " ".join(f"The {part} is {random.choice(VERDICTS[r])}." for part in random.sample(PARTS, 3))
        for r in ratings
    ]
    ids = list(map(str, range(count)))
    return pd.DataFrame(
        {"review_id": ids, "user": ids, "item": "it", "rating": ratings, "text": texts}
    )


def timed(label: str, count: int, function, *arguments) -> None:
    start = time.process_time()
    function(*arguments)
    print(f"{label}: {(time.process_time() - start) / count * 1000:.3f} CPU ms each")


def main(count: int) -> None:
    random.seed(0)
    dataset = dataset_of(bestseller(count))
    write = GroundedGenerator(dataset).write
    reasons = [Attributes(f"new {n % 30_000}", "it", 5, 0.5, 45) for n in range(REASONS)]
    slides = [Attributes(str(n), "it", random.uniform(1, 5), 0.5) for n in range(SLIDES)]
    timed("First text, with loading and reading", 1, write, slides[:20])
    timed(f"{REASONS:,} reasons", REASONS, write, reasons)
    timed(f"{SLIDES:,} texts for reviewers, at other stars", SLIDES, write, slides)
    timed("First check", 1, check, dataset, "it", "The lid is good.")
    timed("Next check", 1, check, dataset, "it", "The handle is weak.")
    timed("The same check again", 1, check, dataset, "it", "The handle is weak.")
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 30_000)
