"""A network with the vocabulary and id tables that it was built for, and its stored form."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from ...data.dataset import Dataset, short_texts
from ...storage.store import Entry
from ...training.hardware import mixed_precision
from ..description import Network
from ..interface import Attributes, true_attributes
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

    def corpus(self, dataset: Dataset, rows: pd.DataFrame) -> Corpus:
        conditions = self.ids.encode(true_attributes(dataset, rows))
        return Corpus(short_texts(rows), conditions, self.vocabulary, self.device)

    def logits(self, batch: Batch) -> Tensor:
        with mixed_precision(self.device):
            return self.network(batch.inputs, batch.conditions, batch.real)

    @torch.inference_mode()
    def predictions(self, corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
        """For each token of the corpus: its probability, and that of the network's first choice.

        Rare words count as one token, so that vocabularies of different sizes compare fairly.
        """
        first_rare = self.vocabulary.first_rare
        result = np.empty((2, corpus.lengths.sum()), dtype=np.float32)
        for rows in corpus.by_length(64):
            batch = corpus.batch(rows)
            probabilities = self.logits(batch).float().softmax(dim=1)
            confidence = probabilities.amax(dim=1)
            probabilities[:, UNKNOWN] += probabilities[:, first_rare:].sum(dim=1)
            classes = batch.targets.masked_fill(batch.targets >= first_rare, UNKNOWN)
            of_target = probabilities.gather(1, classes[:, None])[:, 0]
            step, column = np.divmod(batch.real.cpu().numpy(), len(rows))
            both = torch.stack([of_target, confidence]).cpu().numpy()
            result[:, corpus.starts[rows][column] + step] = both
        return result[0].clip(min=1e-30), result[1]

    def write_greedily(self, decoder: Decoder, requests: Sequence[Attributes]) -> list[str]:
        texts = []
        rows = GREEDY_ROWS if self.device.type == "cpu" else 16 * GREEDY_ROWS
        for start in range(0, len(requests), rows):
            conditions = self.ids.encode(requests[start : start + rows])
            written = decoder.decode(conditions, greedy, self.vocabulary.max_tokens)
            texts += [self.vocabulary.decode(ids[ids != END].tolist()) for ids in written.numpy()]
        return texts
