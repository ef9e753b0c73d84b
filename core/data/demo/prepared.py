"""The demo shop as a data set. It is prepared in memory, so it needs no room in the home."""

import io
from functools import cache

import pandas as pd

from ..preparing.building import Built, build
from ..preparing.filters import Filter
from ..preparing.staging import Staged
from ..reading.tables import Table
from ..summary import Summary
from . import simulate

DEMO = "demo"


def demo_summary() -> Summary:
    return {**_built().summary, "name": DEMO, "source": "A made-up bookshop", "made_up": True}


def demo_reviews() -> pd.DataFrame:
    return _built().reviews().to_pandas()


@cache
def _built() -> Built:
    return build(Staged(Table(simulate().reviews), scratch=io.BytesIO), Filter())
