"""DeBERTa-v3 (He et al., 2021) as a classifier of short pairs of texts.

It is written out because transformers takes seconds to import, and projects all 512 relative
positions again for every batch.
"""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TypeVar

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from ..errors import InputError
from ..training.downloads import Pinned
from .inference import length_batches
from .int8 import quantize

# Beyond this distance DeBERTa puts positions into logarithmic buckets, which are left out here.
MAX_TOKENS = 128

Weights = dict[str, Tensor]
Part = TypeVar("Part", bound=nn.Module)


class DisentangledLayer(nn.Module):
    """Attention by content and by relative position (section 3.1), then a feed-forward block.

    score(i, j) = (q_i k_j + q_i K[i - j] + k_j Q[i - j]) / sqrt(3 d)
    """

    def __init__(self, weights: Weights, prefix: str, positions: Tensor, config: dict):
        super().__init__()
        self.heads = config["num_attention_heads"]
        own = f"{prefix}.attention.self"
        self.query: nn.Module = _linear(weights, f"{own}.query_proj")
        self.key: nn.Module = _linear(weights, f"{own}.key_proj")
        self.value: nn.Module = _linear(weights, f"{own}.value_proj")
        self.mix: nn.Module = _linear(weights, f"{prefix}.attention.output.dense")
        self.up: nn.Module = _linear(weights, f"{prefix}.intermediate.dense")
        self.down: nn.Module = _linear(weights, f"{prefix}.output.dense")
        self.attention_norm = _norm(weights, f"{prefix}.attention.output.LayerNorm", config)
        self.output_norm = _norm(weights, f"{prefix}.output.LayerNorm", config)
        self.position_queries = self._by_head(self.query(positions))
        self.position_keys = self._by_head(self.key(positions))

    def forward(self, states: Tensor, padding: Tensor) -> Tensor:
        """states is (batch, time, size); padding is (batch, 1, 1, time), -inf where padded."""
        query, key, value = (self._by_head(f(states)) for f in (self.query, self.key, self.value))
        time = states.shape[1]
        reach = slice(MAX_TOKENS - time, MAX_TOKENS + time)
        places = torch.arange(time)
        offsets = (places[:, None] - places + time).expand(*query.shape[:2], -1, -1)
        to_position = torch.einsum("bhtd,hpd->bhtp", query, self.position_keys[:, reach])
        from_position = torch.einsum("bhtd,hpd->bhtp", key, self.position_queries[:, reach])
        scores = (
            query @ key.mT
            + to_position.gather(-1, offsets)
            + from_position.gather(-1, offsets.mT).mT
        )
        attention = (scores / (3 * query.shape[-1]) ** 0.5 + padding).softmax(-1)
        mixed = self.mix((attention @ value).transpose(1, 2).flatten(2))
        states = self.attention_norm(states + mixed)
        return self.output_norm(states + self.down(functional.gelu(self.up(states))))

    def _by_head(self, states: Tensor) -> Tensor:
        return states.unflatten(-1, (self.heads, -1)).transpose(-3, -2)


class PairClassifier(nn.Module):
    """Turns tokens and a mask of shape (batch, time) into the log odds of entailment, (batch,)."""

    def __init__(self, folder: Path):
        super().__init__()
        config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        weights = load_file(folder / "model.safetensors")
        self.entailment = config["label2id"]["entailment"]
        # Most of the file: it stays in half precision, and only the rows in use are read.
        self.words = weights["deberta.embeddings.word_embeddings.weight"]
        self.norm = _norm(weights, "deberta.embeddings.LayerNorm", config)
        centre = config["position_buckets"]
        near = weights["deberta.encoder.rel_embeddings.weight"][centre - MAX_TOKENS :].float()
        positions = _norm(weights, "deberta.encoder.LayerNorm", config)(near[: 2 * MAX_TOKENS])
        self.layers = nn.ModuleList(
            DisentangledLayer(weights, f"deberta.encoder.layer.{index}", positions, config)
            for index in range(config["num_hidden_layers"])
        )
        self.pooler = _linear(weights, "pooler.dense")
        self.head = _linear(weights, "classifier")

    def forward(self, tokens: Tensor, mask: Tensor) -> Tensor:
        states = self.norm(self.words[tokens].float())
        padding = torch.where(mask, 0.0, -torch.inf)[:, None, None]
        for layer in self.layers:
            states = layer(states, padding)
        logits = self.head(functional.gelu(self.pooler(states[:, 0])))
        others = logits.index_fill(1, torch.tensor(self.entailment), -torch.inf)
        return logits[:, self.entailment] - others.logsumexp(1)


@torch.inference_mode()
def entailment_chances(
    pairs: Sequence[tuple[str, str]], model: Pinned, adapter: Path | None
) -> list[float]:
    """A pair that is too long to read whole gets 0, since its end could undo its start."""
    tokenizer, classifier = _loaded(model, adapter)
    encodings = tokenizer.encode_batch(list(pairs))
    short = [n for n, encoding in enumerate(encodings) if len(encoding) <= MAX_TOKENS]
    chances = torch.zeros(len(pairs))
    for rows, tokens, mask in length_batches([encodings[n] for n in short]):
        chances[[short[row] for row in rows]] = classifier(tokens.cpu(), mask.cpu()).sigmoid()
    return chances.tolist()


@cache
def _loaded(model: Pinned, adapter: Path | None) -> tuple[Tokenizer, PairClassifier]:
    if not (folder := model.folder):
        raise InputError(f"{model.name} is not downloaded. Download it with: whyrec setup")
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    classifier = PairClassifier(folder)
    low_rank = load_file(adapter) if adapter else {}
    for name, module in classifier.named_modules():
        if isinstance(module, nn.Linear) and f"{name}.left" in low_rank:
            change = low_rank[f"{name}.left"].float() @ low_rank[f"{name}.right"].float()
            module.weight.data = module.weight + change
    quantize(classifier.layers)
    return tokenizer, classifier


def _linear(weights: Weights, name: str) -> nn.Linear:
    outputs, inputs = weights[f"{name}.weight"].shape
    return _filled(nn.Linear(inputs, outputs, device="meta"), weights, name)


def _norm(weights: Weights, name: str, config: dict) -> nn.LayerNorm:
    return _filled(nn.LayerNorm(config["hidden_size"], config["layer_norm_eps"]), weights, name)


def _filled(module: Part, weights: Weights, name: str) -> Part:
    own = {kind: weights[f"{name}.{kind}"].float() for kind in ("weight", "bias")}
    module.load_state_dict(own, assign=True)
    return module.requires_grad_(False)
