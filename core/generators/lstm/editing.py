"""Puts one text together from the best sentences of many drafts."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ...data.dataset import Dataset
from ...data.privacy import REMOVED
from ...evidence.stars import load_star_model
from ...text import SENTENCE_ENDS, ngrams, sentences, word_tokens
from ..copying import long_runs
from ..interface import Attributes
from .memory import Memory
from .phrasebook import load_phrasebook, phrases

MIN_TOKENS, MAX_TOKENS = 5, 30
# What a sentence earns for: phrases that people use; words that mark this item; this user's own
# phrases; and what it loses for each star of distance in tone and for words of other items.
FAMILIAR, SPECIFIC, PERSONAL, OFF_TONE, FOREIGN = 7.0, 0.9, 2.0, 2.5, 2.0
# A word in more of all reviews than this is grammar or filler, and tells no item from another.
COMMON_SHARE = 0.08
MAX_SHARED_WORDS = 0.4
# After the first sentence, one that is further off than any of these is left out.
MAX_OFF_TONE, MIN_FAMILIAR, MAX_DROP = 1.7, 0.55, 8.0


@dataclass(frozen=True)
class Habits:
    """What one item's or one user's reviews are made of."""

    reviews: int
    words: Counter[str]
    phrases: set[tuple[str, ...]]
    long_runs: set[tuple[str, ...]]


@dataclass(frozen=True)
class Candidate:
    text: str
    tokens: list[str]
    content: set[str]
    opens: bool
    is_doubtful: bool
    score: float


class Editor:
    def __init__(self, dataset: Dataset, memory: Memory) -> None:
        self.memory = memory
        self.phrasebook = load_phrasebook(dataset)
        self.star_model = load_star_model(dataset)
        self.habits = lru_cache(maxsize=256)(self._habits)

    def compose(self, drafts: list[str], request: Attributes, draft: int) -> str:
        """Whole sentences that fit the item and the stars, and neither loop nor copy a review."""
        item, user = self.habits("item", request.item), self.habits("user", request.user)
        places = {part: n for text in drafts for n, part in enumerate(sentences(text))}
        candidates = [self._rated(text, n == 0, request, item, user) for text, n in places.items()]
        # The same sentences would win each time, so later drafts give others a chance.
        luck = np.random.default_rng(request.seed(draft)).gumbel
        candidates.sort(key=lambda candidate: -candidate.score - (luck(0, 0.6) if draft else 0))
        length = self.phrasebook.usual_length(request.helpful_ratio)
        chosen: list[Candidate] = []
        for candidate in candidates:
            if sum(len(earlier.tokens) for earlier in chosen) >= length - 3:
                break
            # Better a short text than one that argues against its own stars, or rambles.
            if chosen and (candidate.is_doubtful or candidate.score < chosen[0].score - MAX_DROP):
                continue
            if self._fits(candidate, chosen) and not _copies([*chosen, candidate], item, user):
                chosen.append(candidate)
        # A barely trained network may offer nothing whole; show what it has.
        return _joined(chosen) or next((c.text for c in candidates if not _copies([c], item)), "")

    def _fits(self, candidate: Candidate, chosen: list[Candidate]) -> bool:
        tokens = candidate.tokens
        runs = ngrams(
            [token for part in _in_order([*chosen, candidate]) for token in part.tokens], 3
        )
        said = set().union(*(earlier.content for earlier in chosen))
        return (
            tokens[-1] in SENTENCE_ENDS
            and tokens[0][0].isalpha()
            and MIN_TOKENS <= len(tokens) <= MAX_TOKENS
            and tokens.count('"') % 2 == 0
            and tokens.count("(") == tokens.count(")")
            and all(first != second for first, second in ngrams(tokens, 2))
            and REMOVED not in candidate.text
            and all(word in self.phrasebook.word_shares for word in candidate.content)
            and len(set(runs)) == len(runs)
            and len(said & candidate.content) <= MAX_SHARED_WORDS * len(candidate.content)
        )

    def _rated(
        self, text: str, opens: bool, request: Attributes, item: Habits, user: Habits
    ) -> Candidate:
        tokens, shares = word_tokens(text), self.phrasebook.word_shares
        content = {t for t in tokens if t[0].isalpha() and shares.get(t, 0) < COMMON_SHARE}
        # How much more often than elsewhere this item's reviews use each word.
        lifts = [
            math.log((item.words[word] + 0.3) / (item.reviews * shares.get(word, 0) + 0.3))
            for word in sorted(content)
        ]
        # A lone mention among many reviews is an aside, not what the item is.
        foreign = sum(
            item.words[word] <= 0.7 * item.reviews * shares[word]
            for word in self.phrasebook.topical.intersection(tokens)
        )
        # Words from the user's reviews that the item's lack describe something else they bought.
        borrowed = sum(user.words[word] > 0 and not item.words[word] for word in content)
        strays = (foreign + borrowed / 2) * bool(item.reviews)
        own = [phrase in user.phrases for phrase in phrases(tokens)]
        off_tone = abs(float(self.star_model.predict([text])[0]) - request.rating)
        familiarity = self.phrasebook.familiarity(tokens)
        score = (
            FAMILIAR * familiarity
            + SPECIFIC * (0.5 + request.helpful_ratio / 2) * math.sqrt(max(0, sum(lifts)))
            + PERSONAL * sum(own) / max(1, len(own))
            - OFF_TONE * off_tone * max(1, off_tone)
            - FOREIGN * strays
        )
        is_doubtful = off_tone > MAX_OFF_TONE or familiarity < MIN_FAMILIAR or strays >= 1
        shown = text[0].upper() + text[1:]
        return Candidate(shown, tokens, content, opens, is_doubtful, score)

    def _habits(self, owner: str, name: str) -> Habits:
        texts = self.memory.shelf(owner, name).texts
        words = Counter(word for text in texts for word in set(word_tokens(text)))
        parts = [part for text in texts for part in sentences(text)] if owner == "user" else []
        used = {phrase for part in parts for phrase in phrases(word_tokens(part))}
        return Habits(len(texts), words, used, long_runs(texts))


def _in_order(chosen: list[Candidate]) -> list[Candidate]:
    return sorted(chosen, key=lambda candidate: not candidate.opens)


def _joined(chosen: list[Candidate]) -> str:
    return " ".join(candidate.text for candidate in _in_order(chosen))


def _copies(chosen: list[Candidate], *owners: Habits) -> bool:
    runs = long_runs([_joined(chosen)])
    return any(not runs.isdisjoint(owner.long_runs) for owner in owners)
