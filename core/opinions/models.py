"""The pretrained model that the reader adapts, and whether a data set can be read."""

from pathlib import Path

from ..data.dataset import Dataset
from ..errors import InputError
from ..training.downloads import Pinned

MINILM = Pinned(
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    megabytes=92,
    files=("config.json", "model.safetensors", "tokenizer.json"),
)
READER_MODELS = (MINILM,)
ADAPTER = Path(__file__).with_name("adapter") / "adapter.safetensors"

NOT_SET_UP = (
    "The models that read reviews are not downloaded, so there are no topics, caveats or checks. "
    "Download them with: whyrec setup"
)
NOT_ENGLISH = "These reviews are not in English, so there are no topics, caveats or checks."


def why_unread(dataset: Dataset) -> str | None:
    """The note to show if the data set's opinions cannot be read."""
    if not dataset.english:
        return NOT_ENGLISH
    return None if MINILM.folder else NOT_SET_UP


def require_readable(dataset: Dataset) -> None:
    if note := why_unread(dataset):
        raise InputError(note)


def encoder_folder() -> Path:
    if not (folder := MINILM.folder):
        raise InputError(NOT_SET_UP)
    return folder
