"""Pretrained models' files. Only `download` and `size` use the network, and only when asked."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..progress import Progress, Update, silent

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")


@dataclass(frozen=True)
class Pinned:
    """A model on the Hugging Face hub. `files` are paths or patterns: no pickles and no code."""

    name: str
    revision: str
    megabytes: int
    files: tuple[str, ...] = ("*.safetensors", "*.json", "*.txt", "*.model")

    @property
    def folder(self) -> Path | None:
        """Where its files are on this computer, if they are all there."""
        try:
            folder = Path(self._snapshot(local_files_only=True))
        except (OSError, ValueError):
            return None
        # A download that was cut off leaves the folder with some of its files.
        needed = [name for name in self.files if "*" not in name or name.endswith("safetensors")]
        return folder if all(any(folder.glob(name)) for name in needed) else None

    def download(self, progress: Progress = silent) -> Path:
        if not self.folder:
            from tqdm import tqdm

            message, total = f"Downloading {self.name}", self.megabytes * 1e6

            class Reporting(tqdm):
                def display(self, *arguments: Any, **options: Any) -> None:
                    if self.unit == "B":
                        progress(Update(message, min(1.0, self.n / (total or self.total or 1))))

            progress(Update(message, 0.0))
            self._online(tqdm_class=Reporting)
        if not (folder := self.folder):
            raise InputError(f"{self.name} has no safetensors weights, and whyrec loads no other.")
        return folder

    def size(self) -> int:
        """In MB. The hub is asked about a model whose size is not known."""
        if self.megabytes:
            return self.megabytes
        return round(sum(file.file_size for file in self._online(dry_run=True)) / 1e6)

    def _online(self, **options: Any) -> Any:
        try:
            return self._snapshot(**options)
        # The hub's client passes on the errors of its HTTP library, which share no other base.
        except Exception as error:
            cause = str(error).partition("\n")[0]
            raise InputError(
                f"{self.name} could not be fetched from huggingface.co. Check the name and the "
                f"network, and try again. ({cause})"
            ) from error

    def _snapshot(self, **options: Any) -> Any:
        from huggingface_hub import snapshot_download

        # A pattern also matches in subfolders, which hold other forms of the same weights.
        nested = None if any("/" in name for name in self.files) else ["*/*"]
        return snapshot_download(
            self.name,
            revision=self.revision,
            allow_patterns=list(self.files),
            ignore_patterns=nested,
            **options,
        )
