"""A causal language model from local files."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from ...errors import InputError
from ...training.hardware import fast_dtype, reuse_freed_memory


@dataclass
class LanguageModel:
    network: Any
    tokenizer: Any
    device: torch.device

    @classmethod
    def load(cls, folder: Path, device: torch.device) -> "LanguageModel":
        """Reads only this computer's files, only safetensors, and runs no code of the model's."""
        reuse_freed_memory()
        from transformers import AutoModelForCausalLM, AutoTokenizer, logging

        logging.disable_progress_bar()
        safely: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
        try:
            tokenizer = AutoTokenizer.from_pretrained(folder, **safely)
            network = AutoModelForCausalLM.from_pretrained(
                folder, use_safetensors=True, dtype=fast_dtype(device), **safely
            )
        except (OSError, ValueError) as error:
            raise InputError(f"{folder} is not a causal language model: {error}") from error
        # Given a slice of its input, PyTorch copies the whole output matrix once for each row.
        network.get_output_embeddings().register_forward_pre_hook(lambda _, x: x[0].contiguous())
        return cls(network.to(device).eval(), tokenizer, device)

    @property
    def tuned_weights(self) -> dict[str, Tensor]:
        return {name: w for name, w in self.network.named_parameters() if w.requires_grad}

    def encode(self, text: str) -> list[int]:
        """A review that spells out a control token gets its letters, not the token."""
        return self.tokenizer.encode(text, add_special_tokens=False, split_special_tokens=True)

    def decode(self, ids: list[int]) -> str:
        return self.tokenizer.decode(ids, skip_special_tokens=True)

    def padded(self, rows: Sequence[list[int]]) -> tuple[Tensor, Tensor]:
        """Tokens padded on the left, and the mask of the real ones."""
        width = max(map(len, rows))
        ids = torch.tensor([[-1] * (width - len(row)) + row for row in rows], device=self.device)
        return ids.clamp(min=0), (ids >= 0).long()

    def logits(self, ids: Tensor, mask: Tensor, cache: Any = None, keep: int = 1) -> Tensor:
        """For the last `keep` positions. `mask` also covers what the cache holds."""
        return self.network(
            input_ids=ids,
            attention_mask=mask,
            position_ids=(mask.cumsum(dim=1) - 1).clamp(min=0)[:, -ids.shape[1] :],
            cache=cache,
            use_cache=cache is not None,
            logits_to_keep=keep,
        ).logits[:, -keep:]
