"""Any runs and other systems' outputs side by side, with no study needed."""

from dataclasses import dataclass, replace

import pandas as pd

from ..data.dataset import Dataset, per_dataset
from ..generators.registry import all_generators
from ..generators.variant import Variant, run_label
from ..training.runs import list_runs
from .authors import Author, Constant, Copier, Generated, People, Told, scored_rows
from .imports import Imported, list_imports
from .measuring import Effort, measure, side_by_side
from .scores import Scorer
from .settings import StudySettings
from .sources import COPIES, HUMAN, shown_decoding, source_of

# Okabe and Ito's colours, then Tol's. Each compared source gets its own.
_PALETTE = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#332288", "#999933"]
_PALETTE += ["#882255", "#44AA99", "#661100", "#AA4499"]
MAX_SOURCES = len(_PALETTE)


@dataclass(frozen=True)
class Comparison:
    scorer: Scorer
    statistics: dict[str, pd.DataFrame]
    # Whether each source but people was told the true stars.
    told_stars: dict[str, bool]


def comparable(dataset: Dataset) -> list[Author]:
    """Everything that can be compared. Names and labels do not depend on what else exists."""
    found: list[Author] = []
    for name, info in all_generators().items():
        if not info.needs_training and all(model.folder for model in info.downloads):
            decoding = shown_decoding(name)
            found.append(Generated(source_of(Variant(name, decoding=decoding)), name, decoding))
    for run in list_runs(dataset):
        for decoding in known.decodings if (known := Variant.of(run.spec).info) else ():
            source = source_of(Variant.of(run.spec, decoding))
            source = replace(source, name=f"{run.id}-{decoding}", label=run_label(run, decoding))
            found.append(Generated(source, run.spec.model, decoding, run.id))
    found += [
        replace(one, source=replace(one.source, name=one.entry.key))
        for one in list_imports(dataset)
    ]
    return [*found, *map(Copier, COPIES), Constant()]


@per_dataset(8)
def compare(
    dataset: Dataset, authors: tuple[Author, ...], rows: int, told_stars: bool, deeply: bool = False
) -> Comparison:
    """On a sample of `test`. With `deeply`, texts are also read for opinions and checked."""
    covered = {one: one.table.index for one in authors if isinstance(one, Imported)}
    sample, scorer = _sample(scored_rows(dataset), [*covered.values()], rows), Scorer()
    effort = Effort.checking(len(sample), StudySettings.checked * deeply)
    scorer.add(HUMAN, measure(dataset, People(), sample, effort))
    told_stars_of = {}
    for author, colour in zip(authors, _colours(authors), strict=True):
        told: Told = "true" if told_stars else "predicted"
        own = sample
        if isinstance(author, Imported):
            told, own = author.told, sample[sample["review_id"].isin(covered[author])]
        tables = measure(dataset, author, own, effort, told)
        scorer.add(replace(author.source, colour=colour), tables)
        told_stars_of[author.source.name] = told == "true"
    statistics = {name: side_by_side(tables) for (name, _), (tables,) in scorer.measured.items()}
    return Comparison(scorer, statistics, told_stars_of)


def _sample(rows: pd.DataFrame, imports: list[pd.Index], count: int) -> pd.DataFrame:
    """Reviews that all imports have come first. Every import gets some, if only of its own."""
    if not imports:
        return rows.head(count)
    has = pd.DataFrame({n: rows["review_id"].isin(ids) for n, ids in enumerate(imports)})
    coverage = has.sum(axis=1)
    chosen = coverage[coverage > 0].sort_values(ascending=False, kind="stable").index[:count]
    for _, own in has.items():
        if not own[chosen].any():
            chosen = chosen.union(rows.index[own][:count])
    return rows.loc[chosen.sort_values()]


def _colours(authors: tuple[Author, ...]) -> list[str]:
    """Each keeps its usual colour, unless an earlier one has it."""
    colours: list[str] = []
    usual = [author.source.colour for author in authors]
    spare = (colour for colour in _PALETTE if colour not in usual)
    for colour in usual:
        colours.append(next(spare) if colour in colours else colour)
    return colours
