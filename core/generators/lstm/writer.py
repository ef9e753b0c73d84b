"""A trained network as a generator."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd
import regex
import torch

from ...data.dataset import Dataset
from ...errors import InputError
from ...storage.store import Entry, Step, key_of
from ..interface import Attributes, Decoding, Written
from .architectures import AttentionGenerator
from .decoding import Decoder
from .drafting import write_drafts
from .editing import Editor
from .gate import Gate
from .memory import Memory
from .model import Model
from .vocabulary import END, split

GATES = Step("gates", version=1, area="models")
# Raised whenever decoding changes what a stored network writes.
DECODING_VERSION = 2
DRAFTED_REQUESTS = 8
NOTHING_WHOLE = "The model wrote nothing but copies of reviews here. Ask for another one."
ATTRIBUTE_NAMES = ("user", "item", "rating", "helpful_ratio")


class NetworkWriter:
    def __init__(self, dataset: Dataset, model: Model, run_id: str) -> None:
        self.dataset = dataset
        self.model = model
        self.key = key_of(run_id, DECODING_VERSION)
        self.decoder = Decoder(model.network)
        self.memory = Memory(dataset, model.vocabulary)
        self._gate_entry: Entry = GATES.entry(dataset, run_id)

    def write(
        self, requests: Sequence[Attributes], decoding: Decoding = "best", draft: int = 0
    ) -> list[Written]:
        if decoding == "greedy":
            return [Written(text) for text in self.model.write_greedily(self.decoder, requests)]
        if not self.model.network.helpful:
            usual = self.dataset.default_helpful_ratio
            requests = [replace(request, helpful_ratio=usual) for request in requests]
        texts: dict[Attributes, str] = {}
        # Requests for one item go together, so that its memory is built once.
        pending = sorted(dict.fromkeys(requests), key=lambda request: request.item)
        for start in range(0, len(pending), DRAFTED_REQUESTS):
            chunk = pending[start : start + DRAFTED_REQUESTS]
            drafts = write_drafts(self.model, self.decoder, self.memory, self.gate, chunk, draft)
            for request, own in zip(chunk, drafts, strict=True):
                texts[request] = self.editor.compose(own, request, draft)
        return [Written(texts[r], notes=() if texts[r] else (NOTHING_WHOLE,)) for r in requests]

    def negative_log_likelihood(self, rows: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        corpus = self.model.corpus(self.dataset, rows)
        losses, lengths = -np.log(self.model.predictions(corpus)[0]), corpus.lengths
        return np.add.reduceat(losses.astype(float), np.cumsum(lengths) - lengths), lengths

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

    @cached_property
    def editor(self) -> Editor:
        return Editor(self.dataset, self.memory)

    @cached_property
    def gate(self) -> Gate:
        def fit() -> dict:
            matrices = vars(Gate.fit(self.model, self.dataset))
            return {"gate.safetensors": {name: m.numpy() for name, m in matrices.items()}}

        stored = self._gate_entry.fill(fit).read("gate.safetensors")
        return Gate(**{name: torch.from_numpy(matrix) for name, matrix in stored.items()})
