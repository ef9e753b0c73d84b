"""DeepCoNN (Zheng et al. 2017): stars from the text of a user's and an item's reviews."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ..text import word_tokens

WORD_SIZE, FILTERS, LATENT_SIZE, FACTORS, WIDTH = 32, 32, 16, 8, 3
MAX_WORDS, MAX_TOKENS = 5000, 100
BATCH_SIZE, LEARNING_RATE = 32, 0.005
MAX_EPOCHS, PATIENCE = 25, 4
PADDING, UNKNOWN = 0, 1


@dataclass(frozen=True)
class Settings:
    word_learning_rate: float = 0.001
    dropout: float = 0.2


# Each fit chooses among these on its validation pairs, as the paper does.
CANDIDATES = (Settings(), Settings(0.0, 0.5), Settings(0.005, 0.0))


@dataclass(frozen=True)
class Documents:
    """`user` and `item` are (pairs, reviews): indices into `texts`, or -1 for no review."""

    texts: list[str]
    user: np.ndarray
    item: np.ndarray
    vocabulary: list[str]


def vocabulary_of(texts: list[str]) -> list[str]:
    counts = Counter(chain.from_iterable(map(word_tokens, texts)))
    return [word for word, count in counts.most_common(MAX_WORDS) if count > 1]


class Windows:
    """Every run of three tokens in the texts, which is what the convolution reads."""

    def __init__(self, documents: Documents) -> None:
        ids = {word: n for n, word in enumerate(documents.vocabulary, 2)}
        encoded = [
            [ids.get(token, UNKNOWN) for token in word_tokens(text)[:MAX_TOKENS]] or [PADDING]
            for text in documents.texts
        ]
        # Index -1 finds a last text with no tokens.
        self.lengths = np.array([*map(len, encoded), 0])
        self.starts = np.cumsum(self.lengths + 1) - self.lengths - 1
        flat = np.fromiter(chain([PADDING], *([*text, PADDING] for text in encoded)), np.int64)
        self.all = torch.from_numpy(flat).unfold(0, WIDTH, 1)

    def of(self, documents: np.ndarray) -> tuple[Tensor, Tensor]:
        """The windows of a batch of documents, (windows, 3), and how many each document has."""
        lengths = self.lengths[documents].ravel()
        ends = np.cumsum(lengths)
        at = np.arange(ends[-1]) + np.repeat(
            self.starts[documents].ravel() - ends + lengths, lengths
        )
        sizes = torch.from_numpy(self.lengths[documents].sum(axis=1))
        return self.all.index_select(0, torch.from_numpy(at)), sizes


class Tower(nn.Module):
    """Convolution of width 3, max over time, and a dense layer.

    Only the window that wins a filter's max gets a gradient. So the winners are found without
    autograd, from a table of each word's response, and only they are computed again with it.
    """

    def __init__(self, dropout: float = 0) -> None:
        super().__init__()
        self.dropout = dropout
        self.convolution = nn.Conv1d(WORD_SIZE, FILTERS, WIDTH, bias=False)
        self.bias = nn.Parameter(torch.zeros(FILTERS))
        self.dense = nn.Linear(FILTERS, LATENT_SIZE)

    def pooled(self, words: Tensor, windows: Tensor, sizes: Tensor) -> Tensor:
        """(documents, filters). An empty document gives zeros."""
        if not len(windows):
            return words.new_zeros(len(sizes), FILTERS)
        kernel = self.convolution.weight.permute(0, 2, 1)
        with torch.no_grad():
            table = (words @ kernel.permute(2, 1, 0).flatten(1)).view(-1, FILTERS)
            responses = functional.embedding_bag(
                windows * WIDTH + torch.arange(WIDTH), table, mode="sum"
            )
            everything, offsets = torch.arange(len(windows)), sizes.cumsum(0) - sizes
            # Mode 2 is max; unlike the functional form, this one also returns where it lies.
            winners = torch.embedding_bag(responses, everything, offsets, False, 2)[3]
        winning = windows[winners.clamp(0, len(windows) - 1)]
        vectors = words.index_select(0, winning.flatten()).view(*winning.shape, WORD_SIZE)
        maxima = (vectors * kernel).sum(dim=(2, 3)) + self.bias
        return maxima.relu() * (sizes > 0)[:, None]

    def forward(self, words: Tensor, windows: Tensor, sizes: Tensor) -> Tensor:
        pooled = self.pooled(words, windows, sizes)
        return self.dense(functional.dropout(pooled, self.dropout, self.training))


class DeepCoNN(nn.Module):
    """Two towers, joined by a factorisation machine.

    Zheng et al. start from pretrained word vectors. Here two coordinates of each vector start from
    how far the word praises or complains; without them, a few thousand pairs teach nothing.
    """

    def __init__(self, tones: Tensor, mean_rating: float, dropout: float) -> None:
        super().__init__()
        words = torch.randn(len(tones), WORD_SIZE) * 0.05
        words[:, :2] = 0.3 * torch.stack([tones, -tones], dim=1).relu()
        self.words = nn.Parameter(words)
        self.towers = nn.ModuleList([Tower(dropout), Tower(dropout)])
        self.linear = nn.Linear(2 * LATENT_SIZE, 1)
        self.factors = nn.Parameter(torch.randn(2 * LATENT_SIZE, FACTORS) * 0.05)
        self.mean_rating = mean_rating

    def forward(self, *sides: tuple[Tensor, Tensor]) -> Tensor:
        latent = [tower(self.words, *side) for tower, side in zip(self.towers, sides, strict=True)]
        joined = torch.cat(latent, dim=1)
        pairwise = (joined @ self.factors) ** 2 - joined**2 @ self.factors**2
        return self.mean_rating + self.linear(joined)[:, 0] + pairwise.sum(dim=1) / 2


class Trainer:
    def __init__(
        self,
        documents: Documents,
        tones: Mapping[str, float],
        ratings: np.ndarray,
        train: np.ndarray,
        settings: Settings = CANDIDATES[0],
    ) -> None:
        self.documents, self.train = documents, train
        self.ratings = torch.tensor(ratings, dtype=torch.float)
        self.windows = Windows(documents)
        known = [0.0, 0.0, *(tones.get(word, 0.0) for word in documents.vocabulary)]
        self.model = DeepCoNN(torch.tensor(known), float(ratings[train].mean()), settings.dropout)
        words, *layers = self.model.parameters()
        words.requires_grad_(settings.word_learning_rate > 0)
        groups: list[dict] = [{"params": [words], "lr": settings.word_learning_rate}]
        self.optimizer = torch.optim.AdamW([*groups, {"params": layers}], LEARNING_RATE, fused=True)

    def train_epoch(self) -> None:
        self.model.train()
        for batch in torch.randperm(len(self.train)).split(BATCH_SIZE):
            pairs = self.train[batch.numpy()]
            functional.mse_loss(self._forward(pairs), self.ratings[pairs]).backward()
            self.optimizer.step()
            self.optimizer.zero_grad()

    @torch.no_grad()
    def predict(self, pairs: np.ndarray) -> np.ndarray:
        self.model.eval()
        batches = np.array_split(pairs, len(pairs) // 128 + 1)
        return torch.cat([self._forward(batch) for batch in batches]).clamp(1, 5).numpy()

    def _forward(self, pairs: np.ndarray) -> Tensor:
        sides = (self.documents.user, self.documents.item)
        return self.model(*(self.windows.of(side[pairs]) for side in sides))


def predict_ratings(
    documents: Documents,
    tones: Mapping[str, float],
    ratings: np.ndarray,
    splits: np.ndarray,
    seed: int,
) -> np.ndarray:
    """Train on the "train" pairs, choose settings and epoch on "validate", and predict "test"."""
    train, validate, test = (np.flatnonzero(splits == s) for s in ("train", "validate", "test"))
    best_error, predicted = np.inf, np.zeros(0)
    for settings in CANDIDATES:
        torch.manual_seed(seed)
        trainer = Trainer(documents, tones, ratings, train, settings)
        errors: list[float] = []
        while len(errors) < MAX_EPOCHS and len(errors) - np.argmin(errors or [0]) <= PATIENCE:
            trainer.train_epoch()
            errors.append(np.mean((trainer.predict(validate) - ratings[validate]) ** 2))
            if errors[-1] < best_error:
                best_error, predicted = errors[-1], trainer.predict(test)
    return predicted
