"""A network with the vocabulary and id tables that it was built for, and its stored form."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import torch
from torch import Tensor

from ...data.dataset import short_texts
from ...data.privacy import protected_texts
from ...storage.store import Entry
from ...training.hardware import mixed_precision
from ...training.loop import in_batches
from ..description import Network
from ..interface import Attributes
from .architectures import ARCHITECTURES, LSTMGenerator
from .batches import Batch, Corpus
from .conditions import IdTables
from .decoding import Decoder, greedy
from .presets import NetworkSettings
from .vocabulary import END, UNKNOWN, Vocabulary

GREEDY_ROWS = 512


@dataclass(frozen=True)
class Model:
    kind: Network
    network: LSTMGenerator
    vocabulary: Vocabulary
    ids: IdTables

    @classmethod
    def untrained(
        cls, kind: Network, settings: NetworkSettings, helpful: bool, train: pd.DataFrame
    ) -> "Model":
        texts = short_texts(train)
        if kind.unit == "word":
            vocabulary = Vocabulary.of_words(texts, settings.min_count, settings.extra_words)
        else:
            vocabulary = Vocabulary.of_characters(texts)
        ids = IdTables.of(train, settings.min_user_reviews)
        return cls._build(kind, settings, helpful, vocabulary, ids)

    @classmethod
    def load(cls, kind: Network, entry: Entry) -> "Model":
        stored = entry.read("model.json")
        if "salt" not in stored["ids"]:
            # Format 1 held the users' own ids, which can be e-mail addresses.
            stored["ids"] = asdict(IdTables.hiding(**stored["ids"]))
            with suppress(OSError):
                entry.revise("model.json", stored)
        vocabulary, ids = Vocabulary(**stored["vocabulary"]), IdTables(**stored["ids"])
        settings = NetworkSettings(**stored["settings"])
        model = cls._build(kind, settings, stored["helpful"], vocabulary, ids)
        weights = entry.read("weights.safetensors")
        for name, weight in model.network.named_parameters():
            weight.data = torch.from_numpy(weights[name])
        model.network.eval().requires_grad_(False)
        return model

    @classmethod
    def _build(
        cls,
        kind: Network,
        settings: NetworkSettings,
        helpful: bool,
        vocabulary: Vocabulary,
        ids: IdTables,
    ) -> "Model":
        network = ARCHITECTURES[kind.architecture](settings, len(vocabulary), ids, helpful)
        return cls(kind, network, vocabulary, ids)

    def parts(self) -> dict[str, Any]:
        weights = self.network.named_parameters()
        return {
            "weights.safetensors": {name: w.detach().cpu().numpy() for name, w in weights},
            "model.json": {
                "settings": asdict(self.network.settings),
                "helpful": self.network.helpful,
                "vocabulary": asdict(self.vocabulary),
                "ids": asdict(self.ids),
            },
        }

    @property
    def device(self) -> torch.device:
        return self.network.output.weight.device

    def corpus(self, texts: Sequence[str], requests: Sequence[Attributes]) -> Corpus:
        return Corpus(texts, self.ids.encode(requests), self.vocabulary, self.device)

    def logits(self, batch: Batch) -> Tensor:
        with mixed_precision(self.device):
            return self.network(batch.inputs, batch.conditions, batch.real)

    @torch.inference_mode()
    def negative_log_likelihood(self, corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
        """For each text of the corpus, in nats, and its number of tokens.

        Rare words count as one token, so that vocabularies of different sizes compare fairly.
        """
        first_rare, nats = self.vocabulary.first_rare, np.empty(len(corpus))
        for rows in corpus.by_length(64):
            batch = corpus.batch(rows)
            probabilities = self.logits(batch).float().softmax(dim=1)
            probabilities[:, UNKNOWN] += probabilities[:, first_rare:].sum(dim=1)
            classes = batch.targets.masked_fill(batch.targets >= first_rare, UNKNOWN)
            losses = -probabilities.gather(1, classes[:, None])[:, 0].clamp(min=1e-30).log()
            nats[rows] = np.bincount(batch.real.cpu().numpy() % len(rows), losses.cpu().numpy())
        return nats, corpus.lengths

    def write_greedily(self, decoder: Decoder, requests: Sequence[Attributes]) -> list[str]:
        """Requests that the network cannot tell apart, as those of new users, are written once."""
        if not requests:
            return []
        conditions = self.ids.encode(requests)
        flat = np.column_stack([column.double().numpy() for column in conditions])
        _, first, same_as = np.unique(flat, axis=0, return_index=True, return_inverse=True)
        texts = []
        for rows in in_batches(first, GREEDY_ROWS * (1 if self.device.type == "cpu" else 16)):
            batch = conditions.rows(torch.from_numpy(rows))
            texts += self.texts(decoder.decode(batch, greedy, self.vocabulary.max_tokens))
        return [texts[row] for row in same_as]

    def texts(self, written: Tensor) -> list[str]:
        texts = [self.vocabulary.decode(ids[ids != END].tolist()) for ids in written.numpy()]
        # A network of format 1 may have learned details that are now kept out of the reviews.
        return protected_texts(pl.Series(texts, dtype=pl.String)).to_list()
