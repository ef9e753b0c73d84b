"""Continues many prompts with a common start as one sequence, so that the start is held once.

A mask lets each token see only the start, its own prompt and its own continuation (tree attention:
Miao et al., 2024, SpecInfer). A padded batch would copy the start's keys and values into every row.
"""

import copy
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from ...errors import InputError
from .language_model import LanguageModel

_ANY = -1


class SharedStart:
    """The opening tokens of many prompts, read once."""

    def __init__(self, model: LanguageModel, tokens: list[int]) -> None:
        from transformers import AttentionInterface, DynamicCache

        kinds = getattr(model.network.config, "layer_types", None) or ()
        if not all(kind in ("attention", "full_attention", "sliding_attention") for kind in kinds):
            raise InputError(
                "This model has layers other than attention, which whyrec cannot run in one batch. "
                "Serve it with Ollama, llama.cpp or vLLM, and name that with --set endpoint=URL."
            )
        AttentionInterface.register("packed", _attend)
        model.network.set_attn_implementation("packed")
        self.model, self.length, self.cache = model, len(tokens), DynamicCache()
        places = torch.arange(len(tokens))
        _forward(model, self.cache, tokens, places, places[:, None] >= places, places[-1:])


class Continuations:
    """`copies` rows for each prompt. `logits` has the scores of each live row's next token."""

    def __init__(self, start: SharedStart, prompts: Sequence[list[int]], copies: int) -> None:
        self._model, self._cache = start.model, copy.deepcopy(start.cache)
        lengths = torch.tensor([len(prompt) for prompt in prompts])
        owners = torch.arange(len(prompts)).repeat_interleave(lengths)
        # Whose each cached token is.
        self._prompt_of = functional.pad(owners, (start.length, 0), value=_ANY)
        self._row_of = torch.full_like(self._prompt_of, _ANY)
        self._copies = copies
        self._places = (start.length + lengths).repeat_interleave(copies)
        order = torch.arange(len(self._prompt_of))
        mask = _matches(self._prompt_of, owners) & (order <= order[start.length :, None])
        places = start.length + torch.cat([torch.arange(len(prompt)) for prompt in prompts])
        tokens = [token for prompt in prompts for token in prompt]
        last = _forward(self._model, self._cache, tokens, places, mask, lengths.cumsum(0) - 1)
        self.logits = last.repeat_interleave(copies, dim=0)

    def extend(self, live: list[int], tokens: list[int]) -> None:
        """Add a token to each of these rows."""
        rows = torch.tensor(live)
        prompts = rows // self._copies
        self._prompt_of = torch.cat([self._prompt_of, prompts])
        self._row_of = torch.cat([self._row_of, rows])
        mask = _matches(self._prompt_of, prompts) & _matches(self._row_of, rows)
        everyone = torch.arange(len(rows))
        self.logits = _forward(self._model, self._cache, tokens, self._places[rows], mask, everyone)
        self._places[rows] += 1


def _matches(cached: Tensor, own: Tensor) -> Tensor:
    return (cached == _ANY) | (cached == own[:, None])


@torch.inference_mode()
def _forward(
    model: LanguageModel, cache: Any, tokens: list[int], places: Tensor, mask: Tensor, keep: Tensor
) -> Tensor:
    added = torch.zeros(mask.shape, dtype=model.network.dtype).masked_fill_(~mask, -torch.inf)
    return model.network(
        input_ids=torch.tensor([tokens], device=model.device),
        attention_mask=added[None, None].to(model.device),
        position_ids=places[None].to(model.device),
        cache=cache,
        use_cache=True,
        logits_to_keep=keep.to(model.device),
    ).logits[0]


def _attend(
    module: Any, query: Tensor, key: Tensor, value: Tensor, mask: Tensor, scaling: float, **_: Any
) -> tuple[Tensor, None]:
    """Given a mask, the library's own attention copies the keys and values for each query head."""
    output = functional.scaled_dot_product_attention(
        query, key, value, mask, scale=scaling, enable_gqa=True
    )
    return output.transpose(1, 2).contiguous(), None
