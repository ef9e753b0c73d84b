"""The tuned language model as a generator.

Each text is predicted twice at once: for the asked stars, and for contrasting ones. Tokens are
drawn from the first, pushed away from the second (classifier-free guidance). So the stars steer
every word as it is written, and words can stream to the page.
"""

import copy
import re
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ...data.dataset import Dataset
from ...data.lookup import reviews_by
from ...evidence.stars import load_star_model
from ...storage.store import key_of
from ...text import SENTENCE_ENDS, ngrams, sentences, word_tokens
from ..copying import long_runs
from ..interface import Attributes, Decoding, Written
from .language_model import LanguageModel
from .prompts import context_of, evidence_for, order_of

# Raised whenever decoding changes what a stored model writes.
DECODING_VERSION = 2
BATCH_SIZE = 24
TEMPERATURE, CANDIDATES = 0.45, 12
# How hard to push away from the contrasting stars, at 3 stars and at either end.
GUIDANCE = (0.3, 0.9)
# Only a token at least this likely, relative to the likeliest, can be promoted.
PLAUSIBLE = 0.1
# Added to a token's log probability if the evidence has it after the same token, or if it repeats.
EVIDENCE_BONUS, REPEAT_PENALTY = 1.6, 0.7
# Taken from it for each star by which the text would then sound unlike the asked stars.
OFF_TONE_PENALTY = 2.5
# A text ends at the first sentence end after this many tokens: at helpfulness 0 and 1.
LENGTHS, MAX_TOKENS = (12, 26), 64


@dataclass
class Draft:
    request: Attributes
    random: np.random.Generator
    forbidden: Sequence[set[tuple[str, ...]]]
    evidence_pairs: set[tuple[int, int]]
    ids: list[int] = field(default_factory=list)
    text: str = ""
    is_done: bool = False

    def allows(self, text: str) -> bool:
        """No loop, no twelve words of a review, and no ending in the middle of a sentence."""
        if "\n" in text or text == self.text or re.search(r"\d{5}|(.)\1{3}", text):
            return False
        triples, runs = ngrams(word_tokens(text), 3), long_runs([text])
        return len(set(triples)) == len(triples) and all(map(runs.isdisjoint, self.forbidden))

    def finished(self) -> str:
        parts = sentences(self.text)
        is_cut = len(parts) > 1 and parts[-1].rstrip("\"')")[-1:] not in SENTENCE_ENDS
        return " ".join(parts[:-1] if is_cut else parts)


class PretrainedWriter:
    def __init__(self, dataset: Dataset, model: LanguageModel, run_id: str, helpful: bool) -> None:
        self.dataset, self.model, self.helpful = dataset, model, helpful
        self.key = key_of(run_id, DECODING_VERSION)
        self.star_model = load_star_model(dataset)
        self._remembered = lru_cache(maxsize=4)(self._read)
        self._long_runs = lru_cache(maxsize=128)(self._runs_of)
        # A fast tokenizer cannot be used by two threads at once.
        self._lock = threading.RLock()

    def write(
        self, requests: Sequence[Attributes], decoding: Decoding = "best", draft: int = 0
    ) -> list[Written]:
        texts = []
        for start in range(0, len(requests), BATCH_SIZE):
            *_, drafts = self._steps(requests[start : start + BATCH_SIZE], draft)
            texts += [Written(one.finished()) for one in drafts]
        return texts

    def stream(self, request: Attributes, draft: int = 0) -> Iterator[Written]:
        for (growing,) in self._steps([request], draft):
            yield Written(growing.finished() if growing.is_done else growing.text)

    @torch.inference_mode()
    def _steps(self, requests: Sequence[Attributes], draft: int) -> Iterator[list[Draft]]:
        contexts = tuple(context_of(self.dataset, request, draft) for request in requests)
        drafts = [self._start(*pair, draft) for pair in zip(requests, contexts, strict=True)]
        # A slider changes only the end of the prompt, so one pair's context is read once.
        read = (
            copy.deepcopy(self._remembered(contexts)) if len(drafts) == 1 else self._read(contexts)
        )
        cache, mask = read
        cache.batch_repeat_interleave(2)
        with self._lock:
            orders = [self.model.encode(o) for request in requests for o in self._orders(request)]
        ids, added = self.model.padded(orders)
        mask, live = torch.cat([mask.repeat_interleave(2, dim=0), added], dim=1), drafts
        while live:
            pairs = (
                self.model.logits(ids, mask, cache).view(len(live), 2, -1).float().log_softmax(2)
            )
            likeliest, tokens = pairs[:, 0].topk(CANDIDATES)
            contrast = pairs[:, 1].gather(1, tokens)
            for one, *row in zip(
                live, tokens.tolist(), likeliest.cpu(), contrast.cpu(), strict=True
            ):
                self._extend(one, *row)
            yield drafts
            kept = [
                2 * n + side for n, one in enumerate(live) if not one.is_done for side in (0, 1)
            ]
            if 0 < len(kept) < len(mask):
                cache.batch_select_indices(torch.tensor(kept, device=mask.device))
            live = [one for one in live if not one.is_done]
            ids = torch.tensor([one.ids[-1:] for one in live for _ in (0, 1)], device=mask.device)
            mask = torch.nn.functional.pad(mask[kept], (0, 1), value=1)

    def _extend(self, draft: Draft, tokens: list[int], asked: Tensor, contrast: Tensor) -> None:
        request = draft.request
        helpful = request.helpful_ratio if self.helpful else 0.5
        push = np.interp(abs(request.rating - 3), (0, 2), GUIDANCE)
        scores = (asked + push * (asked - contrast)).numpy()
        # A helpful review keeps closer to what buyers found.
        bonus = EVIDENCE_BONUS * min(1, 0.2 + 2 * helpful)
        scores += [bonus * ((*draft.ids[-1:], t) in draft.evidence_pairs) for t in tokens]
        scores -= [REPEAT_PENALTY * min(2, draft.ids.count(token)) for token in tokens]
        with self._lock:
            texts = [self.model.decode([*draft.ids, token]) for token in tokens]
        scores -= OFF_TONE_PENALTY * np.abs(self.star_model.predict(texts) - request.rating)
        scores /= TEMPERATURE
        scores -= 100 * (asked < asked[0] + np.log(PLAUSIBLE)).numpy()
        for choice in np.argsort(-scores - draft.random.gumbel(size=len(tokens))):
            text = texts[choice]
            if ("\n" in text or text == draft.text) and _ends_sentence(draft.text):
                draft.is_done = True
                break
            if draft.allows(text):
                draft.ids.append(tokens[choice])
                draft.text = text
                break
        else:
            draft.is_done = True
        length = np.interp(helpful, (0, 1), LENGTHS)
        if len(draft.ids) >= MAX_TOKENS or (
            len(draft.ids) >= length and _ends_sentence(draft.text)
        ):
            draft.is_done = True

    def _orders(self, request: Attributes) -> list[str]:
        stars, helpful = round(request.rating), request.helpful_ratio if self.helpful else None
        return [order_of(stars, helpful), order_of(5 if stars <= 3 else 2, helpful)]

    def _start(self, request: Attributes, context: str, draft: int) -> Draft:
        forbidden = [self._long_runs("item", request.item), self._long_runs("user", request.user)]
        with self._lock:
            pairs = set(pairwise(self.model.encode(evidence_for(context, request.rating))))
        return Draft(request, np.random.default_rng(request.seed(draft)), forbidden, pairs)

    def _runs_of(self, column: str, name: str) -> set[tuple[str, ...]]:
        return long_runs(reviews_by(self.dataset, column, name)["text"])

    def _read(self, contexts: tuple[str, ...]) -> tuple[Any, Tensor]:
        from transformers import DynamicCache

        with self._lock:
            ids, mask = self.model.padded([self.model.encode(context) for context in contexts])
        cache = DynamicCache(config=self.model.network.config)
        self.model.logits(ids, mask, cache)
        return cache, mask


def _ends_sentence(text: str) -> bool:
    """Whether a following word would start a new one, which is not so after "Mr." or "3."."""
    return not text[-2:-1].isdigit() and sentences(f"{text} A")[1:][-1:] == ["A"]
