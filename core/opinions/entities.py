"""DistilBERT (Sanh et al., 2019) as a tagger of people's names."""

import json
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn

from .inference import WINDOW_TOKENS, length_batches
from .int8 import quantize
from .network import Layer
from .spans import Span

# A name that slips through costs more than a quote that is passed over.
LEAST_CHANCE = 0.15
_EPSILON = 1e-12
_CHECKPOINT_NAMES = {
    "distilbert.embeddings.word_embeddings": "words",
    "distilbert.embeddings.position_embeddings": "positions",
    "distilbert.embeddings.LayerNorm": "norm",
    "distilbert.transformer.layer": "layers",
    "attention.out_lin": "mix",
    "sa_layer_norm": "attention_norm",
    "ffn.lin1": "up",
    "ffn.lin2": "down",
    "output_layer_norm": "output_norm",
}


class PersonTagger(nn.Module):
    """Turns tokens and a mask of shape (batch, time) into each token's chance of being a name."""

    def __init__(self, folder: Path):
        super().__init__()
        config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        self.person = [config["label2id"][label] for label in ("B-PER", "I-PER")]
        weights = load_file(folder / "model.safetensors")
        for theirs, ours in _CHECKPOINT_NAMES.items():
            weights = {name.replace(theirs, ours): weight for name, weight in weights.items()}
        for index in range(config["n_layers"]):
            for kind in ("weight", "bias"):
                parts = [weights[f"layers.{index}.attention.{p}_lin.{kind}"] for p in "qkv"]
                weights[f"layers.{index}.query_key_value.{kind}"] = torch.cat(parts)
        self.words = nn.Embedding.from_pretrained(weights["words.weight"])
        self.positions = nn.Embedding.from_pretrained(weights["positions.weight"])
        with torch.device("meta"):
            self.norm = nn.LayerNorm(config["dim"], _EPSILON)
            self.layers = nn.ModuleList(
                Layer(config["dim"], config["hidden_dim"], config["n_heads"], _EPSILON)
                for _ in range(config["n_layers"])
            )
            self.classifier = nn.Linear(config["dim"], len(config["label2id"]))
        self.load_state_dict({name: weights[name] for name in self.state_dict()}, assign=True)

    def forward(self, tokens: Tensor, mask: Tensor) -> Tensor:
        states = self.norm(self.words(tokens) + self.positions.weight[: tokens.shape[1]])
        for layer in self.layers:
            states = layer(states, mask)
        return self.classifier(states).softmax(-1)[..., self.person].sum(-1)


@torch.inference_mode()
def name_spans(folder: Path, sentences: Sequence[str]) -> list[list[Span]]:
    """The characters of each word that is part of a person's name."""
    tokenizer, tagger = _loaded(folder)
    # The model takes a word in capitals for an organisation.
    calmed = [re.sub("[A-Z]{3,}", lambda word: word[0].title(), one) for one in sentences]
    encodings = tokenizer.encode_batch(calmed)
    windows = [(n, part) for n, one in enumerate(encodings) for part in (one, *one.overflowing)]
    found: list[set[Span]] = [set() for _ in sentences]
    for rows, tokens, mask in length_batches([window for _, window in windows]):
        for row, token in (tagger(tokens.cpu(), mask.cpu()) >= LEAST_CHANCE).nonzero().tolist():
            place, window = windows[rows[row]]
            word = window.token_to_word(token)
            # The model was trained to tag a word's first token.
            if word is not None and window.word_to_tokens(word)[0] == token:
                found[place].add(window.word_to_chars(word))
    return [sorted(spans) for spans in found]


@cache
def _loaded(folder: Path) -> tuple[Tokenizer, PersonTagger]:
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(WINDOW_TOKENS)
    tagger = PersonTagger(folder).eval()
    quantize(tagger.layers)
    return tokenizer, tagger
