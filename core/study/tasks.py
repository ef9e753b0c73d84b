"""The steps of a study. Each stores its result, so that a stopped study goes on where it was."""

from dataclasses import dataclass

from ..data.dataset import Dataset
from ..generators.specs import RunSpec, train
from ..opinions.check import CHECK
from ..opinions.reading import read_item
from ..progress import Progress, silent
from ..storage.store import Entry, Step
from .authors import TEXTS, Author, scored_rows
from .measuring import Effort, Tables, measure
from .protocols import RATINGS, rated_pairs

# Marks a task as done, so that a plan can count it as free without loading any generator.
DONE = Step("study-tasks", 1, reads=(TEXTS, RATINGS, CHECK))


@dataclass(frozen=True)
class Reading:
    """Reads the reviews of these products, which quotes and checks draw on."""

    items: tuple[str, ...]

    def perform(self, dataset: Dataset, progress: Progress = silent) -> None:
        for item in self.items:
            read_item(dataset, item, progress)


@dataclass(frozen=True)
class Training:
    spec: RunSpec

    def perform(self, dataset: Dataset, progress: Progress = silent) -> None:
        train(dataset, self.spec, progress=progress)


@dataclass(frozen=True)
class Measuring:
    """It names the `spec` that its author needs, so that it can wait for that training."""

    author: Author
    effort: Effort
    spec: RunSpec | None = None

    def perform(self, dataset: Dataset, progress: Progress = silent) -> Tables:
        if self.spec:
            train(dataset, self.spec, progress=progress)
        return measure(dataset, self.author, scored_rows(dataset), self.effort, progress=progress)


@dataclass(frozen=True)
class Rating:
    """One fit of DeepCoNN, on the first `rows` scored reviews."""

    author: Author
    rows: int
    protocol: str
    seed: int
    spec: RunSpec | None = None

    def perform(self, dataset: Dataset, progress: Progress = silent) -> Tables:
        if self.spec:
            train(dataset, self.spec, progress=progress)
        rows = scored_rows(dataset).head(self.rows)
        return rated_pairs(dataset, self.author, rows, self.protocol, self.seed, progress)


Task = Reading | Training | Measuring | Rating
# Those that others wait for come first.
ORDER = (Reading, Training, Measuring, Rating)


def perform(dataset: Dataset, task: Task, progress: Progress) -> None:
    task.perform(dataset, progress)
    _mark(dataset, task).fill(dict)


def is_done(dataset: Dataset, task: Task) -> bool:
    if isinstance(task, Training):
        return task.spec.is_trained(dataset)
    return _mark(dataset, task).exists


def identity(dataset: Dataset, task: Task) -> list:
    """All that decides a task's result, but for the code of its generator."""
    statistics = task.effort.statistics(dataset, task.author) if isinstance(task, Measuring) else []
    return [task, [(one.step, one.depends_on()) for one in statistics]]


def _mark(dataset: Dataset, task: Task) -> Entry:
    return DONE.entry(dataset, identity(dataset, task))
