"""Which drafts of a point may be printed.

Entailment alone passes a quality that has moved to another topic, and the check alone passes what
some other review happens to say. So a draft must pass both, and keep its point's topic and side.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...data.dataset import Dataset
from ...opinions.check import Checked, check_sentences
from ...opinions.entailment import entailment
from ...opinions.people import names_person
from ...opinions.reader import embed, read_texts
from ...opinions.topics import topics_of
from ...text import word_tokens
from ..copying import copied_from
from .fitness import fitness
from .points import Point
from .screening import gives_away, has_concession, is_printable
from .sources import Source

LEAST_ENTAILED, LEAST_FITNESS = 0.5, 0.3
# A word is supported if it is this close in meaning to a word of the clauses.
SAME_MEANING = 0.45
# Above this, a difference in chances is noise.
SURE = 0.8
# What these are worth beside the two chances: a supported word, up to a number of them; any other
# word; being the model's likeliest draft; and the mean cosine to the other drafts, since an odd
# turn of phrase is rarely drawn twice (minimum Bayes risk: Eikema and Aziz, 2020).
DETAIL, DETAILED_WORDS, UNSUPPORTED, LIKELIEST, CONSENSUS = 0.06, 5, -0.25, 0.1, 2.0
# A text chooses among a point's wordings, so that its sentences do not all open alike.
WORDINGS, NEARLY_AS_GOOD = 2, 0.12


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
    merits = _merits(dataset, item, point, clauses, _on_point(dataset, item, point, printable))
    if len(merits) > 1:
        drawn = [draft for draft in drafts if draft]
        consensus = embed(list(merits)) @ embed(drawn).mean(axis=0)
        for draft, cosine in zip(merits, consensus.tolist(), strict=True):
            merits[draft] += CONSENSUS * cosine + LIKELIEST * (draft == drafts[0])
    least = -np.inf
    wordings: dict[str, Checked] = {}
    for draft in sorted(merits, key=lambda draft: -merits[draft]):
        opening = draft.split()[0]
        if len(wordings) == WORDINGS or opening in wordings or merits[draft] < least:
            continue
        (checked,) = check_sentences(dataset, [(item, draft, reader)])
        if checked.backing and not checked.is_quote and not names_person(dataset, item, [draft])[0]:
            evidence = dict.fromkeys([*checked.evidence, *(source.quote for source in sources)])
            wordings[opening] = replace(checked, evidence=tuple(evidence))
            least = max(least, merits[draft] - NEARLY_AS_GOOD)
    return list(wordings.values())


def _on_point(dataset: Dataset, item: str, point: Point, drafts: list[str]) -> list[str]:
    kept = []
    for draft, opinions in zip(drafts, read_texts(drafts), strict=True):
        topics = topics_of(dataset, item, [opinion.aspect for opinion in opinions])
        # The reader misses some opinions, and `_merits` judges the side again.
        is_opposed = point.side and opinions and point.side * sum(o.side for o in opinions) <= 0
        hedges = point.side and has_concession(draft)
        if not (is_opposed or hedges) and (
            point.topic in topics or point.topic[:5] in draft.lower()
        ):
            kept.append(draft)
    return kept


def _merits(
    dataset: Dataset, item: str, point: Point, clauses: list[str], drafts: list[str]
) -> dict[str, float]:
    premise = " ".join(f"{clause.rstrip('.!')}." for clause in clauses)
    entailed = entailment([(premise, draft) for draft in drafts])
    true = {
        d: chance for d, chance in zip(drafts, entailed, strict=True) if chance >= LEAST_ENTAILED
    }
    merits = {}
    for draft, fit in zip(true, fitness(dataset, item, point, list(true)), strict=True):
        supported, other = _support(draft, f"{premise} {point.topic}")
        if fit >= LEAST_FITNESS and other <= _most_unsupported(point, clauses):
            detail = DETAIL * min(supported, DETAILED_WORDS) + UNSUPPORTED * other
            merits[draft] = min(true[draft], SURE) + min(fit, SURE) + detail
    return merits


def _most_unsupported(point: Point, clauses: list[str]) -> int:
    """Given one clause and no other way to say it, a small model makes things up."""
    return int(bool(point.stars) or len(clauses) > 1)


def _support(draft: str, premise: str) -> tuple[int, int]:
    """How many of the draft's content words the premise supports, and how many it does not."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    used, given = (
        sorted({word for word in word_tokens(text) if word.isalpha()} - ENGLISH_STOP_WORDS)
        for text in (draft, premise)
    )
    new = [word for word in used if word not in given]
    if not (new and given):
        return len(used) - len(new), len(new)
    vectors = embed(new + given)
    other = int(((vectors[: len(new)] @ vectors[len(new) :].T).max(axis=1) < SAME_MEANING).sum())
    return len(used) - other, other
