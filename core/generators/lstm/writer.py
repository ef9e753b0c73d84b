"""A trained network as a generator."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd
import regex
import torch

from ...data.dataset import Dataset, short_texts
from ...errors import InputError
from ...opinions.check import CHECK, why_unchecked
from ...storage.store import key_of
from ...training.loop import in_batches
from ..description import Decoding
from ..interface import Attributes, Written, true_attributes
from .architectures import AttentionGenerator
from .decoding import Decoder, sampling
from .model import Model
from .selection import select
from .vocabulary import END, split

# Raised whenever decoding changes what a stored network writes.
DECODING_VERSION = 3
DRAFTS, DRAFT_TEMPERATURE, MOST_EMPHASIS = 32, 0.6, 1.5
DRAFT_TOKENS = {"word": 44, "char": 170}
SAMPLED_ROWS = 512
ATTRIBUTE_NAMES = ("user", "item", "rating", "helpful_ratio")


class NetworkWriter:
    def __init__(self, dataset: Dataset, model: Model, run_id: str) -> None:
        self.dataset = dataset
        self.model = model
        self.run_id = run_id
        self.decoder = Decoder(model.network)

    @property
    def key(self) -> str:
        is_checked = not why_unchecked(self.dataset)
        return key_of(
            self.run_id, DECODING_VERSION, is_checked and CHECK, self.dataset.evidence_key
        )

    def write(
        self, requests: Sequence[Attributes], decoding: Decoding = "best", draft: int = 0
    ) -> list[Written]:
        if not self.model.network.helpful:
            usual = self.dataset.default_helpful_ratio
            requests = [replace(request, helpful_ratio=usual) for request in requests]
        if decoding == "greedy":
            return list(map(Written, self.model.write_greedily(self.decoder, requests)))
        if decoding == "sample" or why_unchecked(self.dataset):
            samples = self._sample(requests, draft, 1, self.model.vocabulary.max_tokens)
            return [Written(text) for (text,) in samples]
        # Requests for one item go together, so that its reviews are indexed once.
        distinct = sorted(dict.fromkeys(requests), key=lambda request: request.item)
        cooler = [replace(request, temperature=DRAFT_TEMPERATURE) for request in distinct]
        drafts = self._sample(cooler, draft, DRAFTS, DRAFT_TOKENS[self.model.vocabulary.unit])
        written = {
            request: select(self.dataset, self.model, own, request)
            for request, own in zip(distinct, drafts, strict=True)
        }
        return [written[request] for request in requests]

    def negative_log_likelihood(self, rows: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        corpus = self.model.corpus(short_texts(rows), true_attributes(self.dataset, rows))
        return self.model.negative_log_likelihood(corpus)

    @cached_property
    def _usual_rating(self) -> torch.Tensor:
        """The share of each of the network's ratings in `train`."""
        shares = self.dataset.train["rating"].value_counts(normalize=True)
        return torch.tensor(shares.reindex(self.model.ids.ratings, fill_value=0).to_numpy()).float()

    def _sample(
        self, requests: Sequence[Attributes], draft: int, each: int, length: int
    ) -> Iterator[list[str]]:
        """`each` texts for each request."""
        for rows in in_batches(np.arange(len(requests)), SAMPLED_ROWS // each):
            batch = [requests[row] for row in rows]
            repeated = torch.arange(len(batch)).repeat_interleave(each)
            # The draws ignore the sliders, so that whatever changes is the sliders' doing.
            draws = [np.random.default_rng(one.seed(draft)).random((each, length)) for one in batch]
            strategy = sampling(
                torch.from_numpy(np.concatenate(draws)).float().to(self.model.device),
                torch.tensor([one.temperature for one in batch])[repeated].to(self.model.device),
            )
            conditions = self.model.ids.encode(batch).rows(repeated)
            # Most reviews are happy, so networks underplay the stars. Later drafts overstate them.
            emphasis = torch.linspace(0, MOST_EMPHASIS, each).repeat(len(batch))[:, None]
            conditions.rating.add_(emphasis * (conditions.rating - self._usual_rating))
            texts = self.model.texts(self.decoder.decode(conditions, strategy, length))
            yield from (texts[start : start + each] for start in range(0, len(texts), each))

    @torch.inference_mode()
    def attention(self, text: str, request: Attributes) -> pd.DataFrame:
        network, vocabulary = self.model.network, self.model.vocabulary
        if not isinstance(network, AttentionGenerator):
            raise InputError("This network has no attention. Choose an attention model.")
        tokens = torch.tensor([END, *vocabulary.encode(text)[:-2]], device=self.model.device)
        attributes = network.encode(self.model.ids.encode([request]).to(self.model.device))
        weights = network.attention(network.hidden_states(tokens[:, None], attributes), attributes)
        words = regex.findall(r"\S+", text)
        sizes = [len(split(word, vocabulary.unit)) + (vocabulary.unit == "char") for word in words]
        word_of = np.repeat(np.arange(len(words)), sizes)[: len(tokens)]
        columns = ATTRIBUTE_NAMES[: weights.shape[2]]
        table = pd.DataFrame(weights[:, 0].cpu().numpy(), columns=columns).groupby(word_of).mean()
        return table.set_axis(words[: len(table)])
