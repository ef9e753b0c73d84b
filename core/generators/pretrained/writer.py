"""The tuned language model as a generator.

In decoding `best`, each text is predicted twice at once: for the asked stars, and for contrasting
ones. Tokens are drawn from the first, pushed away from the second (classifier-free guidance). So
the stars steer every word as it is written, and words can stream to the page. `sample` and `greedy`
are the model alone.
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
from ...opinions.quotable import QUOTABLE
from ...storage.store import key_of
from ...text import SENTENCE_ENDS, ngrams, sentences, word_tokens
from ..causal.language_model import LanguageModel
from ..copying import RUN_WORDS, copied_from
from ..interface import Attributes, Decoding, Written
from .prompts import context_of, evidence_for, order_of

# Raised whenever decoding changes what a stored model writes.
DECODING_VERSION = 3
BATCH_SIZE = 24
TEMPERATURE, CANDIDATES = 0.45, 12
# How hard to push away from the contrasting stars, at 3 stars and at either end.
GUIDANCE = (0.3, 0.9)
# Only a token at least this likely, relative to the likeliest, can be promoted.
PLAUSIBLE = 0.1
# Added to a token's log probability if the evidence has it after the same token, or if it repeats.
EVIDENCE_BONUS, REPEAT_PENALTY = 1.6, 0.7
# A text ends at the first sentence end after this many tokens: at helpfulness 0 and 1.
LENGTHS, MAX_TOKENS = (12, 26), 64


@dataclass
class Draft:
    request: Attributes
    random: np.random.Generator
    evidence_pairs: set[tuple[int, int]]
    ids: list[int] = field(default_factory=list)
    text: str = ""
    is_done: bool = False

    def finished(self) -> str:
        parts = sentences(self.text)
        is_cut = len(parts) > 1 and parts[-1].rstrip("\"')")[-1:] not in SENTENCE_ENDS
        return " ".join(parts[:-1] if is_cut else parts)


class PretrainedWriter:
    def __init__(self, dataset: Dataset, model: LanguageModel, run_id: str, helpful: bool) -> None:
        self.dataset, self.model, self.helpful = dataset, model, helpful
        self.key = key_of(run_id, DECODING_VERSION, QUOTABLE, dataset.evidence_key)
        self._remembered = lru_cache(maxsize=4)(self._read)
        # A fast tokenizer cannot be used by two threads at once.
        self._lock = threading.RLock()

    def write(
        self, requests: Sequence[Attributes], decoding: Decoding = "best", draft: int = 0
    ) -> list[Written]:
        texts = []
        for start in range(0, len(requests), BATCH_SIZE):
            *_, drafts = self._steps(requests[start : start + BATCH_SIZE], decoding, draft)
            texts += [Written(one.finished()) for one in drafts]
        return texts

    def stream(self, request: Attributes, draft: int = 0) -> Iterator[Written]:
        for (growing,) in self._steps([request], "best", draft):
            yield Written(growing.finished() if growing.is_done else growing.text)

    @torch.inference_mode()
    def _steps(
        self, requests: Sequence[Attributes], decoding: Decoding, draft: int
    ) -> Iterator[list[Draft]]:
        contexts = tuple(context_of(self.dataset, request, draft) for request in requests)
        drafts = [self._start(*pair, draft) for pair in zip(requests, contexts, strict=True)]
        # A slider changes only the end of the prompt, so one pair's context is read once.
        read = (
            copy.deepcopy(self._remembered(contexts)) if len(drafts) == 1 else self._read(contexts)
        )
        cache, mask = read
        rows = 2 if decoding == "best" else 1
        cache.batch_repeat_interleave(rows)
        with self._lock:
            orders = [
                self.model.encode(o) for request in requests for o in self._orders(request)[:rows]
            ]
        ids, added = self.model.padded(orders)
        mask, live = torch.cat([mask.repeat_interleave(rows, dim=0), added], dim=1), drafts
        while live:
            logits = self.model.logits(ids, mask, cache).view(len(live), rows, -1)
            for one, own in zip(live, logits.float().log_softmax(2).cpu(), strict=True):
                if decoding == "best":
                    likeliest, tokens = own[0].topk(CANDIDATES)
                    self._extend_guided(one, tokens.tolist(), likeliest, own[1, tokens])
                else:
                    self._extend(one, own[0], one.request.temperature * (decoding == "sample"))
            yield drafts
            going = [n for n, one in enumerate(live) if not one.is_done]
            kept = [rows * n + row for n in going for row in range(rows)]
            if 0 < len(kept) < len(mask):
                cache.batch_select_indices(torch.tensor(kept, device=mask.device))
            live = [one for one in live if not one.is_done]
            ids = torch.tensor(
                [one.ids[-1:] for one in live for _ in range(rows)], device=mask.device
            )
            mask = torch.nn.functional.pad(mask[kept], (0, 1), value=1)

    def _extend(self, draft: Draft, scores: Tensor, temperature: float) -> None:
        noise = temperature * draft.random.gumbel(size=len(scores)) if temperature else 0
        draft.ids.append(int(np.argmax(scores.numpy() + noise)))
        with self._lock:
            draft.text, line_break, _ = self.model.decode(draft.ids).partition("\n")
        has_ended = bool(line_break) or draft.ids[-1] == self.model.tokenizer.eos_token_id
        draft.is_done = has_ended or len(draft.ids) >= MAX_TOKENS

    def _extend_guided(
        self, draft: Draft, tokens: list[int], asked: Tensor, contrast: Tensor
    ) -> None:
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
        scores /= TEMPERATURE
        scores -= 100 * (asked < asked[0] + np.log(PLAUSIBLE)).numpy()
        for choice in np.argsort(-scores - draft.random.gumbel(size=len(tokens))):
            text = texts[choice]
            if ("\n" in text or text == draft.text) and _ends_sentence(draft.text):
                draft.is_done = True
                break
            if self._allows(draft, text):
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

    def _allows(self, draft: Draft, text: str) -> bool:
        """No loop, no copy of a review, and no ending in the middle of a sentence."""
        if "\n" in text or text == draft.text or re.search(r"\d{5}|(.)\1{3}", text):
            return False
        triples, last = ngrams(word_tokens(text), 3), "".join(sentences(text)[-1:])
        # A shorter sentence may equal a review's by chance. The check then marks it as a quote.
        is_copy = len(last.split()) >= RUN_WORDS and any(
            copied_from(self.dataset, column, name, last)
            for column, name in (("item", draft.request.item), ("user", draft.request.user))
        )
        return len(set(triples)) == len(triples) and not is_copy

    def _orders(self, request: Attributes) -> list[str]:
        stars, helpful = round(request.rating), request.helpful_ratio if self.helpful else None
        return [order_of(stars, helpful), order_of(5 if stars <= 3 else 2, helpful)]

    def _start(self, request: Attributes, context: str, draft: int) -> Draft:
        with self._lock:
            pairs = set(pairwise(self.model.encode(evidence_for(context, request.rating))))
        return Draft(request, np.random.default_rng(request.seed(draft)), pairs)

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
