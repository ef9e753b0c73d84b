"""From a model's name, or a run's id, to something that writes."""

from collections.abc import Callable
from functools import lru_cache

from ..data.dataset import Dataset
from ..errors import InputError
from ..storage.store import Entry
from .interface import Generator
from .quotes.grounded import load_grounded
from .runs import Run, best_run, run_entry
from .sources import MODELS

READY: dict[str, Callable[[Dataset], Generator]] = {"grounded": load_grounded}


def load_generator(dataset: Dataset, model: str = "grounded", run: str | None = None) -> Generator:
    """The named model's best run. A `run` id picks that run instead, whatever its model."""
    if run:
        return _load_run(dataset, run_entry(dataset, run))
    if model not in MODELS:
        raise InputError(f"There is no model {model!r}. Choose from: {', '.join(MODELS)}.")
    if model in READY:
        return READY[model](dataset)
    return _load_run(dataset, best_run(dataset, model).entry)


@lru_cache(maxsize=12)
def _load_run(dataset: Dataset, entry: Entry) -> Generator:
    run = Run.load(entry)
    return run.spec.family.load(dataset, run)
