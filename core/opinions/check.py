"""Whether a real review of the item says what a sentence says.

The closest sentences of the reviews are retrieved, and an entailment model judges them. It must
be surer where the reader finds another topic or the other side in them than in the claim.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import regex

from ..data.dataset import Dataset, per_dataset
from ..data.lookup import Quote, reviewers_of
from ..storage.store import Step
from ..text import sentences
from ..training.downloads import Pinned
from .counts import topic_counts
from .entailment import ENTAILING, ENTAILMENT, JUDGE, MAKES_SENSE, entailment
from .models import NOT_SET_UP, why_unread
from .people import ENTITIES, PEOPLE, names_person
from .premises import Premise, Premises, View, item_premises
from .reader import Opinion, read_texts
from .reading import OPINIONS
from .topics import topics_of

__all__ = ["CHECK", "CHECK_MODELS", "JUDGE", "Checked", "check", "check_sentences", "why_unchecked"]

CHECK_MODELS = (ENTAILMENT, ENTITIES)
CHECK = Step("check", 3, reads=(OPINIONS, ENTAILING, PEOPLE))
PREMISES = 4
# The chance of entailment that backs a claim: from a premise with its topics and sides, with
# none, with other topics, and with the other side. The reader errs too, so it has no veto.
SAME_VIEW, NO_VIEW, OTHER_TOPIC, OTHER_SIDE = 0.5, 0.6, 0.85, 0.92
# The model is loose with what someone owns or did, if another's story merely sounds alike.
OWN_STORY = 0.97
# Below this chance of making sense, a sentence is nonsense or a fragment.
SENSE = 0.25
# Two sentences on the product as a whole are about the same thing if their cosine is this high.
SAME_MATTER = 0.45
_REMEMBERED = 4096
_NEW_SUBJECT = regex.compile(r"(?i)\s*,?\s+(?:and|but)\s+(?=(?:it|they|this|these|the|i|we)\b)")
_OWN_STORY = regex.compile(r"(?i)\b(?:i|we|my)\b")
_SOMEONE_ELSE = regex.compile(r"(?i)\b(?:he|she)\b")


@dataclass(frozen=True)
class Checked:
    """`evidence` are sentences of reviews that say the same, and `backing` is the best of them.

    `is_quote`: a review has these very words. `is_disputed`: more reviewers disagree than agree.
    `is_checked` is false without the models or in another language; only a quote is then backed.
    """

    sentence: str
    backing: Quote | None = None
    evidence: tuple[Quote, ...] = ()
    is_quote: bool = False
    is_checked: bool = True
    is_disputed: bool = False


@dataclass(frozen=True)
class _Claim:
    sentence: str
    reader: str
    views: frozenset[View]
    clauses: tuple[str, ...]
    # If a review has these very words.
    quote: Quote | None


def why_unchecked(dataset: Dataset) -> str | None:
    """The note to show if sentences cannot be checked against this data set."""
    return why_unread(dataset) or (None if all(m.folder for m in CHECK_MODELS) else NOT_SET_UP)


def check(dataset: Dataset, item: str, text: str, user: str = "") -> list[Checked]:
    """Each sentence of `text`, checked against the item's reviews other than the user's own."""
    return check_sentences(dataset, [(item, sentence, user) for sentence in sentences(text)])


def check_sentences(
    dataset: Dataset, requests: Sequence[tuple[str, str, str]], model: Pinned | None = None
) -> list[Checked]:
    """Check each (item, sentence, user). Many at once are faster, and give the same answers."""
    by_item = defaultdict(list)
    for item, sentence, user in requests:
        by_item[item].append((sentence, user))
    usable = None if not requests or why_unchecked(dataset) else model or ENTAILMENT
    answers = {
        item: iter(_remembered(dataset, item, asked, usable)) for item, asked in by_item.items()
    }
    return [next(answers[item]) for item, _, _ in requests]


def _remembered(
    dataset: Dataset, item: str, asked: list[tuple[str, str]], model: Pinned | None
) -> list[Checked]:
    reviewers, memory = reviewers_of(dataset, item), _memory(dataset, item, model)
    # All readers who have not reviewed the item get the same answer.
    asked = [(sentence, user if user in reviewers else "") for sentence, user in asked]
    known = {one: memory.get(one) for one in asked}
    new = [one for one, answer in known.items() if not answer]
    found = dict(zip(new, _check_item(dataset, item, new, model) if new else [], strict=True))
    if len(memory) > _REMEMBERED:
        memory.clear()
    memory.update(found)
    return [known[one] or found[one] for one in asked]


@per_dataset(1024)
def _memory(dataset: Dataset, item: str, model: Pinned | None) -> dict[tuple[str, str], Checked]:
    return {}


def _check_item(
    dataset: Dataset, item: str, asked: list[tuple[str, str]], model: Pinned | None
) -> list[Checked]:
    premises = item_premises(dataset, item)
    if not model:
        found = [same.quote(user) if (same := premises.same_as(s)) else None for s, user in asked]
        return [
            Checked(sentence, quote, (quote,) if quote else (), bool(quote), is_checked=False)
            for (sentence, _), quote in zip(asked, found, strict=True)
        ]
    claims = dict(zip(asked, _claims(dataset, item, premises, asked), strict=True))
    sensible = _sensible([claim for claim in claims.values() if not claim.quote])
    evidence = _evidence(dataset, item, premises, sensible, model)
    # Where no one sentence says it all, each statement in it may have a backing of its own.
    unbacked = [claim for claim in sensible if not evidence[claim]]
    evidence |= _evidence_by_parts(dataset, item, premises, unbacked, model)
    checked = []
    for claim in claims.values():
        quotes = (claim.quote,) if claim.quote else evidence.get(claim, ())
        checked.append(
            Checked(
                claim.sentence,
                quotes[0] if quotes else None,
                quotes,
                is_quote=bool(claim.quote),
                is_disputed=_is_disputed(dataset, item, premises, claim),
            )
        )
    return checked


def _sensible(claims: list[_Claim]) -> list[_Claim]:
    chances = entailment([(claim.sentence, MAKES_SENSE) for claim in claims])
    return [claim for claim, chance in zip(claims, chances, strict=True) if chance >= SENSE]


def _evidence(
    dataset: Dataset, item: str, premises: Premises, claims: list[_Claim], model: Pinned
) -> dict[_Claim, tuple[Quote, ...]]:
    found = zip(claims, _entailing(premises, claims, model), strict=True)
    return {claim: _shown(dataset, item, claim, backing) for claim, backing in found}


def _evidence_by_parts(
    dataset: Dataset, item: str, premises: Premises, claims: list[_Claim], model: Pinned
) -> dict[_Claim, tuple[Quote, ...]]:
    split = {
        claim: [(f"{part.rstrip('.! ')}.", claim.reader) for part in parts]
        for claim in claims
        if len(parts := _NEW_SUBJECT.split(claim.sentence)) > 1
    }
    asked = list(dict.fromkeys(part for parts in split.values() for part in parts))
    statements = _sensible(_claims(dataset, item, premises, asked))
    backings = {
        (part.sentence, part.reader): quotes[0]
        for part, quotes in _evidence(dataset, item, premises, statements, model).items()
        if quotes
    }
    return {
        claim: tuple(dict.fromkeys(backings[part] for part in parts))
        for claim, parts in split.items()
        if all(part in backings for part in parts)
    }


def _claims(
    dataset: Dataset, item: str, premises: Premises, asked: list[tuple[str, str]]
) -> list[_Claim]:
    claims = {
        (sentence, user): _Claim(sentence, user, premises.views(same), (), quote)
        for sentence, user in asked
        if (same := premises.same_as(sentence)) and (quote := same.quote(user))
    }
    own_words = [one for one in asked if one not in claims]
    read = read_texts([sentence for sentence, _ in own_words])
    for (sentence, user), opinions in zip(own_words, read, strict=True):
        clauses = tuple(dict.fromkeys(opinion.clause for opinion in opinions))
        views = _views(dataset, item, opinions)
        claims[sentence, user] = _Claim(sentence, user, views, clauses, None)
    return [claims[one] for one in asked]


def _views(dataset: Dataset, item: str, opinions: list[Opinion]) -> frozenset[View]:
    topics = topics_of(dataset, item, [opinion.aspect for opinion in opinions]) if opinions else []
    return frozenset(zip(topics, (opinion.side for opinion in opinions), strict=True))


def _entailing(premises: Premises, claims: list[_Claim], model: Pinned) -> list[list[Premise]]:
    """The premises that back each claim, the surest first."""
    shortlists = [premises.shortlist(one.sentence, one.views, one.reader) for one in claims]
    premises.embed(
        [premise.text for shortlist in shortlists for premise in shortlist]
        + [text for claim in claims for text in (claim.sentence, *claim.clauses)]
    )
    trials = [_trials(premises, *one) for one in zip(claims, shortlists, strict=True)]
    pairs = [
        (" ".join(premise.text for premise in trial), claim.sentence)
        for claim, own in zip(claims, trials, strict=True)
        for trial in own
    ]
    chances = iter(entailment(pairs, model))
    found = []
    for claim, own in zip(claims, trials, strict=True):
        judged = [(next(chances), rank, trial) for rank, trial in enumerate(own, 1)]
        # Every further try is another chance to err, so it is allowed less doubt.
        passed = [
            trial
            for chance, rank, trial in sorted(judged, key=lambda one: -one[0])
            if (1 - chance) * rank <= 1 - _least_chance(premises, trial, claim)
        ]
        found.append([trial[0] for trial in passed if len(trial) == 1] or next(iter(passed), []))
    return found


def _trials(premises: Premises, claim: _Claim, shortlist: list[Premise]) -> list[list[Premise]]:
    """The nearest premises one by one, and the nearest to each of the claim's clauses together."""

    def nearest(text: str) -> list[Premise]:
        ranked = zip(premises.nearness(text, shortlist), shortlist, strict=True)
        return [premise for _, premise in sorted(ranked, key=lambda one: -one[0])]

    trials = [[premise] for premise in nearest(claim.sentence)[:PREMISES]]
    together = {one.text: one for clause in claim.clauses for one in nearest(clause)[:1]}
    is_compound = len(together) > 1 and not _NEW_SUBJECT.search(claim.sentence)
    return trials + [list(together.values())] * is_compound


def _least_chance(premises: Premises, trial: list[Premise], claim: _Claim) -> float:
    said = {view for premise in trial for view in premises.views(premise)}
    if _SOMEONE_ELSE.search(claim.sentence) and not _SOMEONE_ELSE.search(trial[0].text):
        return 1.0
    if not claim.views:
        return OWN_STORY if _OWN_STORY.search(claim.sentence) else NO_VIEW
    if not said:
        return NO_VIEW
    least = SAME_VIEW
    for topic, side in claim.views - said:
        # An opinion with no topic may be about any.
        sides = {theirs for other, theirs in said if other == topic or not (other and topic)}
        least = max(least, NO_VIEW if side in sides else OTHER_SIDE if sides else OTHER_TOPIC)
    return least


def _shown(dataset: Dataset, item: str, claim: _Claim, found: list[Premise]) -> tuple[Quote, ...]:
    named = names_person(dataset, item, [premise.text for premise in found])
    quotes = (one.quote(claim.reader) for one, hide in zip(found, named, strict=True) if not hide)
    return tuple(filter(None, quotes))


def _is_disputed(dataset: Dataset, item: str, premises: Premises, claim: _Claim) -> bool:
    """Go by the topic's counts. With no topic, count the reviewers who speak of the same matter."""
    leads = {one.topic: one.praise - one.complaints for one in topic_counts(dataset, item)}
    if any(topic for topic, _ in claim.views):
        return any(side * leads.get(topic, 0) < 0 for topic, side in claim.views)
    if len(claim.views) != 1:
        return False
    ((_, side),) = claim.views
    views = frozenset([("", 1), ("", -1)])
    shortlist = premises.shortlist(claim.sentence, views, claim.reader)
    shortlist = [premise for premise in shortlist if len(premises.views(premise) & views) == 1]
    if not any(("", -side) in premises.views(premise) for premise in shortlist):
        return False
    reviewers: dict[bool, set[str]] = {True: set(), False: set()}
    for near, premise in zip(premises.nearness(claim.sentence, shortlist), shortlist, strict=True):
        if near >= SAME_MATTER:
            reviewers[("", side) in premises.views(premise)] |= premise.quotes.keys() - {
                claim.reader
            }
    return len(reviewers[False]) > len(reviewers[True])
