"""The few clauses that a point is written from: ones that stand alone, and that others echo."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...data.dataset import Dataset, per_dataset
from ...data.lookup import Quote, reviews_by
from ...opinions.people import names_person
from ...opinions.reader import embed
from ...opinions.reading import item_opinions
from ...opinions.tidying import is_clean, is_profane, trimmed
from ...text import sentences, word_tokens
from .fitness import fitness, nearness_to_verdict
from .points import Point, conviction
from .screening import gives_away, has_concession, names_in

MIN_WORDS, BEST_WORDS, MAX_WORDS = 3, 10, 24
# How many clauses are embedded, how many of those are judged, and how many the model is given.
EMBEDDED, JUDGED, GIVEN = 64, 16, 3
# The cosines at which two clauses make the same point, and hardly differ.
SAME_POINT, SAME_WORDS = 0.5, 0.9
# The least chance of being fit to quote: for a clause that only echoes the leading one, for the
# leading one, and for one that no other reviewer echoes.
FIT_ECHO, FIT_LEAD, FIT_ALONE = 0.25, 0.3, 0.6
# A clause at least this near to a verdict may be one. Up to the second, it may also be a remark.
MAY_BE_VERDICT, IS_VERDICT = 0.58, 0.65
_LAST_CHARACTERS = 400


@dataclass(frozen=True)
class Source:
    clause: str
    user: str
    quote: Quote
    merit: float


def sources_of(dataset: Dataset, item: str, reader: str, point: Point) -> tuple[Source, ...]:
    """The leading clause first. Empty if the reviews have too little for this point."""
    groups = _groups(dataset, item, reader, Point(point.topic, point.side, point.stars))
    return groups[point.rank] if point.rank < len(groups) else ()


@per_dataset(64)
def _groups(dataset: Dataset, item: str, reader: str, point: Point) -> list[tuple[Source, ...]]:
    """Clauses that say the same, by different reviewers. The best group is first."""
    found = _candidates(dataset, item, reader, point)
    if not found:
        return []
    vectors = embed([one.clause for one in found])
    alike = vectors @ vectors.T
    users = np.array([one.user for one in found])
    echoes = np.sort(alike * (users[:, None] != users), axis=1)[:, -GIVEN:].mean(axis=1)
    scores = np.array([one.merit for one in found]) + 2 * echoes
    if not point.topic:
        judging = nearness_to_verdict(dataset, item, point.side, vectors)
        scores += 4 * judging * bool(point.stars)
        scores[judging < MAY_BE_VERDICT if point.stars else judging >= IS_VERDICT] = -np.inf
    best = [row for row in np.argsort(-scores, kind="stable")[:JUDGED] if scores[row] > -np.inf]
    clauses = [found[row].clause for row in best]
    chances = dict(zip(best, fitness(dataset, item, point, clauses), strict=True))
    fit = [row for row in best if chances[row] >= FIT_ECHO and not is_profane(found[row].clause)]
    named = names_person(dataset, item, [found[row].quote.text for row in fit])
    left = [row for row, is_named in zip(fit, named, strict=True) if not is_named]
    left.sort(key=lambda row: -scores[row] - chances[row])
    groups = []
    while left:
        lead, *left = left
        echoing = [row for row in left if alike[row, lead] >= SAME_POINT]
        others = [row for row in echoing if users[row] != users[lead]]
        if chances[lead] >= (FIT_LEAD if others else FIT_ALONE):
            # A clause in nearly the same words would tell the model nothing more.
            adding = [row for row in others if alike[row, lead] < SAME_WORDS]
            group = [lead, *adding][:GIVEN]
            groups.append(tuple(found[row] for row in group))
            # All verdicts are alike, and a text has only one.
            left = [row for row in left if row not in (group if point.stars else echoing)]
    return groups


def _candidates(dataset: Dataset, item: str, reader: str, point: Point) -> list[Source]:
    said = _verdicts(dataset, item, point) if point.stars else _clauses(dataset, item, point)
    said = said[said["user"] != reader].sort_values("date", ascending=False, kind="stable")
    found: dict[str, Source] = {}
    title = set(word_tokens(dataset.titles.get(item, "")))
    for one in said.itertuples():
        clause = trimmed(one.clause)
        words = len(clause.split())
        # With no topic to hold on to, the model would write about whatever else is named.
        strays = not point.topic and names_in(clause) - title
        if MIN_WORDS <= words <= MAX_WORDS and is_clean(clause) and not strays:
            is_whole, excess = one.clause == one.sentence, abs(math.log(words / BEST_WORDS))
            # The model muddles a clause that says two things.
            hedges = bool(point.side) and (has_concession(clause) or ", not " in clause)
            merit = one.fit + 0.3 * is_whole - 0.5 * excess - 0.6 * hedges
            quote = Quote(one.review_id, one.sentence, one.date)
            found.setdefault(clause.lower(), Source(clause, one.user, quote, merit))
    ranked = sorted(found.values(), key=lambda one: -one.merit)
    return [one for one in ranked[:EMBEDDED] if not gives_away(dataset, item, one.clause)]


def _clauses(dataset: Dataset, item: str, point: Point) -> pd.DataFrame:
    opinions = item_opinions(dataset, item)
    rows = opinions[(opinions["topic"] == point.topic) & (opinions["side"] == point.side)]
    return rows.assign(fit=conviction(rows["rating"], point.side))


def _verdicts(dataset: Dataset, item: str, point: Point) -> pd.DataFrame:
    """From reviewers who gave such stars: their opinions on the whole, and how they end."""
    reviews = reviews_by(dataset, "item", item)
    reviews = reviews[np.sign((reviews["rating"] - 3).round()) == point.side]
    last = ["".join(sentences(text[-_LAST_CHARACTERS:])[-1:]) for text in reviews["text"]]
    opinions = item_opinions(dataset, item)
    whole = opinions[(opinions["topic"] == "") & opinions["review_id"].isin(reviews["review_id"])]
    if point.side:
        whole = whole[whole["side"] == point.side]
    else:
        # A mixed verdict needs both halves of its sentence.
        whole = whole.assign(clause=whole["sentence"])
    rows = pd.concat([whole, reviews.assign(sentence=last, clause=last)])
    return rows.assign(fit=-(rows["rating"] - point.stars).abs())
