"""Answers from an instruction-tuned model on this computer."""

import threading
from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor

from ...errors import InputError
from ...storage.store import key_of
from ..causal.half import halve_weights
from ..causal.language_model import LanguageModel
from ..causal.packed import Continuations, SharedStart
from .drafting import MAX_TOKENS, Sampling
from .presets import ADAPTER, WRITER
from .prompts import conversation

# Attention is quadratic in the prompts that share a sequence.
PROMPTS_AT_ONCE = 12
# A draft draws only tokens at least this likely, relative to the likeliest (min-p sampling).
CANDIDATES, PLAUSIBLE = 20, 0.1
# At full strength the sentences vary more, and more of them make no sense.
ADAPTER_STRENGTH = 0.5
_SLOT = "\N{OBJECT REPLACEMENT CHARACTER}"
# Pages write from several threads, and a tokenizer serves one at a time.
_LOCK = threading.Lock()


class ChatModel:
    """A model, and the tokens that surround each prompt."""

    def __init__(self, model: LanguageModel, is_bare: bool = False) -> None:
        self.model, tokenizer = model, model.tokenizer
        if not tokenizer.chat_template:
            raise InputError("This model has no chat template. Name an instruction-tuned one.")
        whole = tokenizer.apply_chat_template(
            conversation(_SLOT, is_bare),
            tokenize=False,
            add_generation_prompt=True,
            enable_thinking=False,
        )
        self.before, self.after = (
            tokenizer.encode(part, add_special_tokens=False) for part in whole.split(_SLOT)
        )
        ends = np.ravel(self.model.network.generation_config.eos_token_id).tolist()
        self.ends = {tokenizer.eos_token_id, *ends}

    @cached_property
    def start(self) -> SharedStart:
        return SharedStart(self.model, self.before)

    def encode(self, prompt: str) -> list[int]:
        return self.model.encode(prompt) + self.after

    def answer(self, prompts: Sequence[str], samplings: Sequence[Sampling]) -> list[list[str]]:
        copies = len(samplings)
        batch = Continuations(self.start, [self.encode(prompt) for prompt in prompts], copies)
        # A draft's seed does not depend on its place in the batch.
        rows = [
            (one.temperature, np.random.default_rng(int(key_of(prompt, one), 16)))
            for prompt in prompts
            for one in samplings
        ]
        written: list[list[int]] = [[] for _ in rows]
        answers, live = [""] * len(rows), list(range(len(rows)))
        for step in range(MAX_TOKENS):
            if step:
                batch.extend(live, [written[row][-1] for row in live])
            scores, tokens = (part.cpu() for part in batch.logits.float().topk(CANDIDATES))
            going = []
            for row, own, candidates in zip(live, scores, tokens.tolist(), strict=True):
                token = candidates[_draw(own, *rows[row])]
                if token in self.ends:
                    answers[row] = self.model.decode(written[row])
                else:
                    written[row].append(token)
                    going.append(row)
            if not (live := going):
                break
        return [answers[first : first + copies] for first in range(0, len(rows), copies)]


def _draw(scores: Tensor, temperature: float, random: np.random.Generator) -> int:
    plausible = scores[scores >= scores[0] + np.log(PLAUSIBLE)].numpy()
    return int(np.argmax(plausible + temperature * random.gumbel(size=len(plausible))))


@lru_cache(maxsize=1)
def chat_model(folder: Path, identity: str, device: torch.device) -> ChatModel:
    """All data sets and views share the one copy."""
    model = LanguageModel.load(folder, device)
    if identity == WRITER.revision:
        merge_adapter(model.network)
    halve_weights(model.network)
    return ChatModel(model)


@torch.no_grad()
def merge_adapter(network: torch.nn.Module) -> None:
    """Add each layer's low-rank update to its weights (Hu et al., 2022, LoRA)."""
    adapter = load_file(ADAPTER)
    for name in {key.rpartition(".")[0] for key in adapter}:
        weight = network.get_parameter(f"{name}.weight")
        update = adapter[f"{name}.up"].float() @ adapter[f"{name}.down"].float()
        weight.add_(update.to(weight), alpha=ADAPTER_STRENGTH)


def draft(
    folder: Path,
    identity: str,
    device: torch.device,
    prompts: Sequence[str],
    samplings: Sequence[Sampling],
) -> list[list[str]]:
    with _LOCK:
        model = chat_model(folder, identity, device)
        return [
            answers
            for first in range(0, len(prompts), PROMPTS_AT_ONCE)
            for answers in model.answer(prompts[first : first + PROMPTS_AT_ONCE], samplings)
        ]
