"""The language model's files. Only `offer` and `download` use the network, and only when asked."""

import os
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...storage.store import file_digest, key_of
from .presets import DEFAULT_BASE, DEFAULT_MEGABYTES, DEFAULT_REVISION, PretrainedSettings

# No pickled weights and no code.
_FILES = ["*.safetensors", "*.json", "*.txt", "*.model"]
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")


def folder_of(settings: PretrainedSettings) -> Path | None:
    """Where the model's files are on this computer, if they are."""
    if not (find_spec("transformers") and find_spec("peft")):
        raise InputError(
            "The language model needs an optional part of whyrec. "
            'In whyrec\'s folder, run: pip install ".[pretrained]"'
        )
    folder = Path(settings.base)
    if not folder.is_dir():
        try:
            folder = Path(_snapshot(settings, local_files_only=True))
        except (OSError, ValueError):
            return None
    return folder if any(folder.glob("*.safetensors")) else None


def is_present(settings: PretrainedSettings) -> bool:
    return folder_of(settings) is not None


def identity(settings: PretrainedSettings) -> str:
    """What tells this model from another of the same name: its commit, or its files' digests."""
    if not Path(settings.base).is_dir():
        is_pinned = settings.hub_revision == DEFAULT_REVISION
        return DEFAULT_REVISION if is_pinned else (folder_of(settings) or Path()).name
    files = sorted(Path(settings.base).glob("*.safetensors"))
    return key_of([_digest(path, path.stat().st_mtime_ns) for path in files])


@lru_cache(maxsize=16)
def _digest(path: Path, changed_at: int) -> str:
    return file_digest(path)


def offer(settings: PretrainedSettings) -> str:
    """Say what would be downloaded. For a model that the user named, the hub is asked its size."""
    if settings.base == DEFAULT_BASE:
        megabytes = DEFAULT_MEGABYTES
    else:
        megabytes = round(sum(file.file_size for file in _online(settings, dry_run=True)) / 1e6)
    return (
        f"This needs {settings.base}: a download of {megabytes:,} MB from huggingface.co, once. "
        "It then works offline, and no review leaves this computer."
    )


def download(settings: PretrainedSettings) -> None:
    _online(settings)
    if not is_present(settings):
        raise InputError(f"{settings.base} has no safetensors weights, and whyrec loads no other.")


def _online(settings: PretrainedSettings, **options: bool) -> Any:
    if Path(settings.base).is_dir():
        raise InputError(f"{settings.base} holds no safetensors weights. whyrec loads no other.")
    try:
        return _snapshot(settings, **options)
    # The hub's client passes on the errors of its own HTTP library, which share no other base.
    except Exception as error:
        cause = str(error).partition("\n")[0]
        raise InputError(
            f"{settings.base} could not be fetched from huggingface.co. Check the name and the "
            f"network, or name a folder with --set base=FOLDER. The other generators still work. "
            f"({cause})"
        ) from error


def _snapshot(settings: PretrainedSettings, **options: Any) -> Any:
    from huggingface_hub import snapshot_download

    return snapshot_download(
        settings.base,
        revision=settings.hub_revision,
        allow_patterns=_FILES,
        ignore_patterns=["*/*"],
        **options,
    )
