"""Which drafts of a point may be printed.

Entailment alone passes a quality that has moved to another topic, and the check alone passes what
some other review happens to say. So a draft must pass both, and keep its point's topic and side.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ...data.dataset import Dataset
from ...opinions.check import Checked, check_sentences
from ...opinions.entailment import FIT_TO_QUOTE, entailment
from ...opinions.people import names_person
from ...opinions.reader import read_texts
from ...opinions.topics import topics_of
from ..copying import copied_from
from .points import Point
from .screening import gives_away, is_printable
from .sources import Source

LEAST_ENTAILED, LEAST_FITNESS = 0.5, 0.3
# What each word of detail is worth beside those two chances, up to a number of words.
WORD_WORTH, DETAILED_WORDS = 0.03, 14
# A text chooses among a point's wordings, so that its sentences do not all open alike.
WORDINGS = 2


def verified_wordings(
    dataset: Dataset,
    item: str,
    reader: str,
    point: Point,
    sources: Sequence[Source],
    drafts: Sequence[str],
) -> list[Checked]:
    """The best that pass, each with another first word. The cheapest tests come first."""
    clauses, title = [source.clause for source in sources], dataset.titles.get(item, "")
    printable = [
        draft
        for draft in dict.fromkeys(drafts)
        if is_printable(draft, clauses, title)
        and not gives_away(dataset, item, draft)
        and not copied_from(dataset, "item", item, draft)
    ]
    merits = _merits(point, clauses, _on_point(dataset, item, point, printable))
    wordings: dict[str, Checked] = {}
    for draft in sorted(merits, key=lambda draft: -merits[draft]):
        opening = draft.split()[0]
        if len(wordings) == WORDINGS or opening in wordings:
            continue
        (checked,) = check_sentences(dataset, [(item, draft, reader)])
        if checked.backing and not checked.is_quote and not names_person(dataset, item, [draft])[0]:
            evidence = dict.fromkeys([*checked.evidence, *(source.quote for source in sources)])
            wordings[opening] = replace(checked, evidence=tuple(evidence))
    return list(wordings.values())


def _on_point(dataset: Dataset, item: str, point: Point, drafts: list[str]) -> list[str]:
    kept = []
    for draft, opinions in zip(drafts, read_texts(drafts), strict=True):
        topics = topics_of(dataset, item, [opinion.aspect for opinion in opinions])
        # The reader misses some opinions, and `_merits` judges the side again.
        is_opposed = point.side and opinions and point.side * sum(o.side for o in opinions) <= 0
        if not is_opposed and (point.topic in topics or point.topic[:5] in draft.lower()):
            kept.append(draft)
    return kept


def _merits(point: Point, clauses: list[str], drafts: list[str]) -> Mapping[str, float]:
    premise = " ".join(f"{clause.rstrip('.!')}." for clause in clauses)
    entailed = entailment([(premise, draft) for draft in drafts])
    fitness = entailment([(draft, FIT_TO_QUOTE[point.side]) for draft in drafts if point.side])
    return {
        draft: truth + fit + WORD_WORTH * min(len(draft.split()), DETAILED_WORDS)
        for draft, truth, fit in zip(drafts, entailed, fitness or [1.0] * len(drafts), strict=True)
        if truth >= LEAST_ENTAILED and fit >= LEAST_FITNESS
    }
