"""Loading `verified`, and writing every item's sentences ahead of time. No weight changes."""

from __future__ import annotations

import time
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from ...data.dataset import Dataset
from ...data.lookup import evidence_rows
from ...errors import InputError
from ...opinions.check import why_unchecked
from ...progress import Progress, Update
from ...storage.store import Parts
from ...training.cluster import run_tasks
from ...training.downloads import Pinned
from ...training.runs import Run
from ..interface import Attributes, Generator
from ..quotes.grounded import GroundedGenerator
from .bank import SENTENCES, Bank
from .drafting import Drafter
from .endpoint import Endpoint
from .local import LocalDrafter
from .presets import VerifiedSettings
from .writer import VerifiedWriter

if TYPE_CHECKING:
    from ...training.loop import History, TrainingOptions

_OPERATIONS_PER_ITEM = 1.5e12


def preset(size: str) -> VerifiedSettings:
    return VerifiedSettings()


def version(settings: VerifiedSettings) -> tuple[str, str]:
    return SENTENCES.key, _drafter(settings).key


def downloads(settings: VerifiedSettings) -> tuple[Pinned, ...]:
    return () if settings.endpoint else settings.model.downloads


def training_operations(dataset: Dataset, settings: VerifiedSettings) -> float:
    return _OPERATIONS_PER_ITEM * len(evidence_rows(dataset, "item"))


def fit(
    dataset: Dataset, settings: VerifiedSettings, helpful: bool, options: TrainingOptions
) -> tuple[Parts, History]:
    """Each sentence is stored when it is written, so a stopped run goes on from there."""
    from ...training.loop import History

    drafter, started = _drafter(settings, str(options.device)), time.monotonic()
    if not dataset.english:
        raise InputError(f"{why_unchecked(dataset)} `verified` shows quotes, with no training.")
    _require_models(dataset, drafter)
    rows = evidence_rows(dataset, "item")
    items = sorted(rows, key=lambda item: -len(rows[item]))
    run_tasks(
        partial(_write_item, drafter, options.seed),
        dataset,
        items,
        [10 + len(rows[item]) / 30 for item in items],
        workers=1 if len(items) < 4 else None,
        progress=lambda update: options.progress(replace(update, message="Writing the sentences")),
    )
    return {}, History(seconds=time.monotonic() - started)


def load(dataset: Dataset, run: Run | None) -> Generator:
    if not dataset.english:
        return GroundedGenerator(dataset)
    drafter = _drafter(VerifiedSettings(**run.settings) if run else VerifiedSettings())
    _require_models(dataset, drafter)
    helpful = run.spec.uses_helpful(dataset) if run else dataset.helpfulness != "none"
    return VerifiedWriter(dataset, Bank(dataset, drafter, run.spec.seed if run else 0), helpful)


def _drafter(settings: VerifiedSettings, device: str | None = None) -> Drafter:
    if settings.endpoint:
        return Endpoint(settings.endpoint, settings.base, settings.timeout)
    return LocalDrafter(settings.model, device)


def _require_models(dataset: Dataset, drafter: Drafter) -> None:
    if isinstance(drafter, LocalDrafter):
        drafter.require()
    if why_unchecked(dataset):
        raise InputError("`verified` needs the models that check it. Download them: whyrec setup")


def _write_item(
    drafter: Drafter, seed: int, dataset: Dataset, item: str, progress: Progress
) -> None:
    """All that the sliders can ask of it, for a reader with no interests of their own."""
    writer = VerifiedWriter(dataset, Bank(dataset, drafter, seed), helpful=True)
    for stars in range(5, 0, -1):
        progress(Update("Writing the sentences", (5 - stars) / 5))
        writer.write([Attributes("", item, stars, 1.0)])
