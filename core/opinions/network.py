"""The reader's network: a BERT encoder (Devlin et al., 2019) with heads that mark opinions.

The encoder is written out because importing transformers takes longer than reading a product.
"""

import json
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

OUTSIDE, BEGIN, INSIDE = range(3)
PAIR_SIZE = 48

_CHECKPOINT_NAMES = {
    "embeddings.word_embeddings": "words",
    "embeddings.position_embeddings": "positions",
    "embeddings.LayerNorm": "norm",
    "encoder.layer": "layers",
    "attention.self.": "",
    "attention.output.dense": "mix",
    "attention.output.LayerNorm": "attention_norm",
    "intermediate.dense": "up",
    "output.dense": "down",
    "output.LayerNorm": "output_norm",
}


class Layer(nn.Module):
    """Self-attention and a feed-forward block, each followed by a residual layer norm."""

    def __init__(self, size: int, inner_size: int, heads: int, epsilon: float):
        super().__init__()
        self.heads = heads
        self.query_key_value: nn.Module = nn.Linear(size, 3 * size)
        self.mix: nn.Module = nn.Linear(size, size)
        self.attention_norm = nn.LayerNorm(size, epsilon)
        self.up: nn.Module = nn.Linear(size, inner_size)
        self.down: nn.Module = nn.Linear(inner_size, size)
        self.output_norm = nn.LayerNorm(size, epsilon)
        self.dropout = nn.Dropout(0.1)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        projected = self.query_key_value(states).unflatten(-1, (3, self.heads, -1))
        query, key, value = projected.permute(2, 0, 3, 1, 4)
        attended = functional.scaled_dot_product_attention(query, key, value, mask[:, None, None])
        mixed = self.mix(attended.transpose(1, 2).flatten(2))
        states = self.attention_norm(states + self.dropout(mixed))
        fed = self.down(functional.gelu(self.up(states)))
        return self.output_norm(states + self.dropout(fed))


class Encoder(nn.Module):
    """Turns tokens of shape (batch, time) into states of shape (batch, time, size)."""

    def __init__(self, folder: Path):
        super().__init__()
        config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        self.size, epsilon = config["hidden_size"], config["layer_norm_eps"]
        weights = {_own_name(k): v for k, v in load_file(folder / "model.safetensors").items()}
        # Every text is a single segment, so that segment's vector is part of each position's.
        positions = weights["positions.weight"]
        weights["positions.weight"] = (
            positions + weights["embeddings.token_type_embeddings.weight"][0]
        )
        for index in range(config["num_hidden_layers"]):
            for kind in ("weight", "bias"):
                parts = [weights[f"layers.{index}.{p}.{kind}"] for p in ("query", "key", "value")]
                weights[f"layers.{index}.query_key_value.{kind}"] = torch.cat(parts)
        self.words = nn.Embedding.from_pretrained(weights["words.weight"])
        self.positions = nn.Embedding.from_pretrained(weights["positions.weight"])
        with torch.device("meta"):
            self.norm = nn.LayerNorm(self.size, epsilon)
            self.layers = nn.ModuleList(
                Layer(
                    self.size, config["intermediate_size"], config["num_attention_heads"], epsilon
                )
                for _ in range(config["num_hidden_layers"])
            )
        self.load_state_dict({name: weights[name] for name in self.state_dict()}, assign=True)

    def forward(self, tokens: Tensor, mask: Tensor) -> Tensor:
        states = self.norm(self.words(tokens) + self.positions.weight[: tokens.shape[1]])
        for layer in self.layers:
            states = layer(states, mask)
        return states


class Marks(NamedTuple):
    """Logits for each token, all of shape (batch, time, ...)."""

    aspect: Tensor  # OUTSIDE, BEGIN or INSIDE an aspect
    opinion: Tensor  # likewise for an opinion's words
    side: Tensor  # complaint, neutral or praise
    noun: Tensor  # an aspect is a common noun, not a verb or a name
    pairs: Tensor  # (batch, aspect token, opinion token): the opinion is about the aspect


class Tagger(nn.Module):
    """Tags aspects and opinions as BIO spans, and pairs them by a bilinear score.

    The score is that of Dozat and Manning (2017), plus a learned term for the signed distance.
    """

    REACH = 24

    def __init__(self, encoder: Encoder):
        super().__init__()
        self.encoder = encoder
        self.head = nn.Linear(encoder.size, 10 + 2 * PAIR_SIZE)
        self.distance = nn.Parameter(torch.zeros(2 * self.REACH + 1))

    def forward(self, tokens: Tensor, mask: Tensor) -> Marks:
        outputs = self.head(self.encoder(tokens, mask))
        aspect, opinion, side, noun, left, right = outputs.split(
            [3, 3, 3, 1, PAIR_SIZE, PAIR_SIZE], dim=-1
        )
        places = torch.arange(tokens.shape[1], device=tokens.device)
        distances = (places - places[:, None]).clamp(-self.REACH, self.REACH) + self.REACH
        pairs = left @ right.transpose(1, 2) / PAIR_SIZE**0.5 + self.distance[distances]
        return Marks(aspect, opinion, side, noun.squeeze(-1), pairs)

    @torch.no_grad()
    def adapt(self, adapter: dict[str, Tensor]) -> None:
        """Take an adapter's weights; a LoRA pair (Hu et al., 2022) is merged as W + left right."""
        for name, weight in self.named_parameters():
            if name in adapter:
                weight.data = adapter[name].float()
            elif f"{name}.left" in adapter:
                weight.data = (
                    weight + adapter[f"{name}.left"].float() @ adapter[f"{name}.right"].float()
                )


def _own_name(name: str) -> str:
    for theirs, ours in _CHECKPOINT_NAMES.items():
        name = name.replace(theirs, ours)
    return name
