"""Drafts from a model on this computer. It is loaded only if a sentence is not stored yet."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ...errors import InputError
from ...storage.store import key_of
from ..causal.base import Base
from .drafting import Sampling
from .presets import ADAPTER_VERSION


@dataclass(frozen=True)
class LocalDrafter:
    base: Base
    device: str | None = None
    notes: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        return key_of(self.base.identity, ADAPTER_VERSION)

    def require(self) -> Path:
        if not (folder := self.base.folder):
            is_default = self.base.downloads == (self.base.default,)
            other = f"train NAME --model verified --set base={self.base.name} --download"
            raise InputError(
                f"The model that writes, {self.base.name}, is not on this computer. "
                f"Download it with: whyrec {'setup --writer' if is_default else other}"
            )
        return folder

    def draft(self, prompts: Sequence[str], samplings: Sequence[Sampling]) -> list[list[str]]:
        from ...training.hardware import pick_device
        from . import chat

        folder, device = self.require(), pick_device(self.device)
        return chat.draft(folder, self.base.identity, device, prompts, samplings)
