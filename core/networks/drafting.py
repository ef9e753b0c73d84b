"""Samples drafts from the network mixed with its memory of the item and the user."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import torch
from torch import Tensor

from ..data.dataset import Dataset
from ..generators.interface import Attributes
from .decoding import Decoder
from .gate import Gate, gate_features
from .memory import EXPERTS, Memory
from .model import Model
from .vocabulary import END, UNKNOWN

DRAFTS = 32
DRAFT_TOKENS = {"word": 44, "char": 170}
# Probabilities are raised to this power, which favours likely tokens.
SHARPNESS = {"word": 1.8, "char": 2.0}
# The gate predicts what a reviewer might say. An explanation should keep closer to the item.
ITEM_BOOST, USER_BOOST = 8.0, 4.0
# Most reviews are happy, so a network underplays the stars. Bolder drafts overstate them, and
# lean less on the item's reviews, which may hold no such opinion.
_BOLDNESS = np.linspace(-0.5, 1, DRAFTS).clip(min=0)[:, None]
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
    vocabulary, depth = model.vocabulary, memory.orders[-1]
    length = DRAFT_TOKENS[vocabulary.unit]
    request_of = np.repeat(np.arange(len(requests)), DRAFTS)
    recall = memory.recall(requests)
    conditions = model.ids.encode(requests).rows(torch.from_numpy(request_of))
    unusual = conditions.rating - _usual_rating(memory.dataset)
    boldness = np.tile(_BOLDNESS, (len(requests), 1))
    conditions.rating.add_(unusual * torch.from_numpy(boldness))
    boosts = _BOOSTS ** (1 - boldness * unusual.abs().sum(dim=1, keepdim=True).numpy() * 0.7)
    # The dice ignore the sliders, so that whatever changes in the text is the sliders' doing.
    dice = np.concatenate(
        [np.random.default_rng(r.seed(draft)).random((DRAFTS, length)) for r in requests]
    )

    def sample(logits: Tensor, live: Tensor, written: Tensor) -> Tensor:
        rows, step = live.cpu().numpy(), written.shape[1]
        recent = np.full((len(rows), depth), END)
        recent[:, :step] = written[:, -depth:].cpu().numpy()[rows, ::-1]
        matches = recall.find(request_of[rows], recent)
        network = logits.float().softmax(dim=1).cpu()
        features = gate_features(matches, network.amax(dim=1).numpy())
        shares = gate.shares(torch.from_numpy(features)).numpy() * boosts[rows]
        weights = torch.from_numpy(matches.mixture(shares[:, 1:], len(vocabulary))).float()
        weights.addcmul_(network, torch.from_numpy(shares[:, :1]).float())
        weights[:, UNKNOWN] = 0
        if step == 0:
            weights[:, END] = 0
        running = weights.log_().mul_(SHARPNESS[vocabulary.unit]).exp_().cumsum_(dim=1)
        thrown = torch.from_numpy(dice[rows, step, None]).float() * running[:, -1:]
        return torch.searchsorted(running, thrown.clamp_(min=1e-30))[:, 0].to(live.device)

    texts = [vocabulary.decode(ids) for ids in decoder.decode(conditions, sample, length).tolist()]
    return [texts[start : start + DRAFTS] for start in range(0, len(texts), DRAFTS)]


@lru_cache(maxsize=4)
def _usual_rating(dataset: Dataset) -> Tensor:
    """The share of each rating in `train`, in the order of the id tables."""
    shares = dataset.train["rating"].value_counts(normalize=True).sort_index()
    return torch.tensor(shares.to_numpy(), dtype=torch.float)
