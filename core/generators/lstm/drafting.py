"""Samples drafts from the network mixed with its memory of the item and the user."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import torch
from torch import Tensor

from ...data.dataset import Dataset
from ..interface import Attributes
from .decoding import Decoder
from .gate import Gate, gate_features
from .memory import EXPERTS, Memory
from .model import Model
from .vocabulary import END, UNKNOWN

DRAFTS = 32
DRAFT_TOKENS = {"word": 44, "char": 170}
# The gate predicts what a reviewer might say. An explanation should keep closer to the item.
ITEM_BOOST, USER_BOOST = 8.0, 4.0
# Most reviews are happy, so a network underplays the stars. Bolder drafts overstate them, and
# lean less on the item's reviews, which may hold no such opinion.
_BOLDNESS = np.linspace(-0.5, 1.5, DRAFTS).clip(min=0)[:, None]
_BOOSTS = np.repeat([1, ITEM_BOOST, USER_BOOST], [1, EXPERTS // 2, EXPERTS // 2])


def write_drafts(
    model: Model,
    decoder: Decoder,
    memory: Memory,
    gate: Gate,
    requests: Sequence[Attributes],
    draft: int,
) -> list[list[str]]:
    """Several drafts for each request."""
    depth, length = memory.orders[-1], DRAFT_TOKENS[model.vocabulary.unit]
    request_of = np.repeat(np.arange(len(requests)), DRAFTS)
    recall = memory.recall(requests)
    conditions = model.ids.encode(requests).rows(torch.from_numpy(request_of))
    unusual = conditions.rating - _usual_rating(memory.dataset)
    boldness = np.tile(_BOLDNESS, (len(requests), 1))
    conditions.rating.add_(unusual * torch.from_numpy(boldness))
    boosts = _BOOSTS ** np.maximum(
        -0.5, 1 - boldness * unusual.abs().sum(1, keepdim=True).numpy() * 0.7
    )
    # The dice ignore the sliders, so that whatever changes in the text is the sliders' doing.
    dice = np.concatenate(
        [np.random.default_rng(r.seed(draft)).random((DRAFTS, length)) for r in requests]
    )

    vocabularies = [memory.shelf("item", request.item).vocabulary for request in requests]
    known, width = len(model.vocabulary), max(map(len, vocabularies))
    # The decoder sees UNKNOWN for a word that the network lacks, so the real ids are kept here.
    history = np.full((len(request_of), depth + length), END)

    def sample(logits: Tensor, live: Tensor, written: Tensor) -> Tensor:
        rows, step = live.cpu().numpy(), written.shape[1]
        matches = recall.find(request_of[rows], history[rows, step : step + depth][:, ::-1])
        network = logits.float().softmax(dim=1).cpu()
        features = gate_features(matches, network.amax(dim=1).numpy())
        shares = gate.shares(torch.from_numpy(features)).numpy() * boosts[rows]
        weights = torch.from_numpy(matches.mixture(shares[:, 1:], width)).float()
        weights[:, :known].addcmul_(network, torch.from_numpy(shares[:, :1]).float())
        weights[:, UNKNOWN] = 0
        if step == 0:
            weights[:, END] = 0
        # Squaring is a temperature of 0.5, which favours likely tokens.
        running = weights.square_().cumsum_(dim=1)
        thrown = torch.from_numpy(dice[rows, step, None]).float() * running[:, -1:]
        tokens = torch.searchsorted(running, thrown.clamp_(min=1e-30))[:, 0]
        history[rows, depth + step] = tokens.numpy()
        return tokens.masked_fill(tokens >= known, UNKNOWN).to(live.device)

    decoder.decode(conditions, sample, length)
    by_request = history.reshape(len(requests), DRAFTS, -1).tolist()
    return [list(map(own.decode, rows)) for own, rows in zip(vocabularies, by_request, strict=True)]


@lru_cache(maxsize=4)
def _usual_rating(dataset: Dataset) -> Tensor:
    """The share of each rating in `train`, in the order of the id tables."""
    shares = dataset.train["rating"].value_counts(normalize=True).sort_index()
    return torch.tensor(shares.to_numpy(), dtype=torch.float)
