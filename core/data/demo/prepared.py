"""The demo shop as a data set. It is prepared in memory, so it needs no room in the home."""

import io
from functools import cache

from ..preparing.building import Built, build
from ..preparing.filters import Filter
from ..preparing.staging import Staged
from ..reading.tables import Table
from . import simulate


@cache
def prepared_demo() -> Built:
    built = build(Staged(Table(simulate().reviews), scratch=io.BytesIO), Filter())
    built.summary.update({"source": "A made-up bookshop", "made_up": True})
    return built
