"""From a model's name, a run's id or the caller's own object, to something that writes."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from ..data.dataset import Dataset, per_dataset
from ..errors import NotTrainedError
from ..opinions.check import why_unchecked
from ..storage.store import Entry
from ..training.runs import Run, best_run, list_runs, open_run, run_entry
from .description import GeneratorInfo
from .interface import Generator
from .registry import BUILT_IN, DEFAULT_MODEL, described, generator_info

# A name, a generator, or what makes a generator from a data set.
Model = str | Generator | Callable[[Dataset], Generator]


@dataclass(frozen=True)
class Loaded:
    info: GeneratorInfo
    generator: Generator
    run: Run | None = None


def load_model(dataset: Dataset, model: Model = DEFAULT_MODEL, run: str | None = None) -> Loaded:
    """The named model's best run. A `run` id picks that run instead, whatever its model."""
    if not (run or isinstance(model, str)):
        info = described(model, getattr(model, "__name__", type(model).__name__))
        return Loaded(info, info.load(dataset, None))
    chosen = open_run(dataset, run_entry(dataset, run)) if run else default_run(dataset, str(model))
    if chosen:
        return _load(dataset, generator_info(chosen.spec.model), chosen.entry)
    return _load(dataset, generator_info(str(model)), None)


def load_generator(
    dataset: Dataset, model: Model = DEFAULT_MODEL, run: str | None = None
) -> Generator:
    return load_model(dataset, model, run).generator


def showcase_model(dataset: Dataset) -> str:
    """What a page opens on: a writer that is ready, else the best network, else quotes."""
    for info in BUILT_IN:
        is_ready = not info.needs_training and all(model.folder for model in info.downloads)
        if is_ready and not info.only_quotes and not why_unchecked(dataset):
            return info.name
    networks = {info.name: info.network for info in BUILT_IN if info.network}
    ranked = [
        (networks[run.spec.model].unit != "word", run.validate_loss, run.spec.model)
        for run in list_runs(dataset)
        if run.spec.model in networks and run.spec.has_all_attributes(dataset)
    ]
    return min(ranked)[-1] if ranked else DEFAULT_MODEL


def default_run(dataset: Dataset, model: str) -> Run | None:
    """The run that a model's name stands for. Raises NotTrainedError if it needs one."""
    info = generator_info(model)
    if info.family:
        with suppress(*([] if info.needs_training else [NotTrainedError])):
            return best_run(dataset, model)
    return None


@per_dataset(12)
def _load(dataset: Dataset, info: GeneratorInfo, entry: Entry | None) -> Loaded:
    run = open_run(dataset, entry) if entry else None
    return Loaded(info, info.load(dataset, run), run)
