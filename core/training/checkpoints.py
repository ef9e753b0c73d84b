"""A training's state in one safetensors file, from which it goes on exactly as if unbroken."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from safetensors.torch import load, save
from torch import Tensor
from torch.optim import Optimizer

from ..errors import InputError
from ..storage.files import write_bytes
from ..storage.store import read_record, write_record

Tensors = Mapping[str, Tensor]


def save_checkpoint(
    folder: Path,
    weights: Mapping[str, Tensors],
    optimizers: Sequence[Optimizer],
    record: Mapping[str, Any],
) -> None:
    """Store named groups of weights, the optimisers' state and a JSON record."""
    tensors = {
        json.dumps([group, name]): tensor
        for group, named in weights.items()
        for name, tensor in named.items()
    }
    for number, optimizer in enumerate(optimizers):
        for parameter, state in optimizer.state_dict()["state"].items():
            tensors |= {json.dumps([number, parameter, k]): value for k, value in state.items()}
    content = save({name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()})
    # The record names the file by its digest and is replaced last, so the pair always matches.
    name = _file_name(content)
    write_bytes(folder / name, content)
    write_record(folder / "checkpoint.json", {"file": name, "record": record})
    for path in folder.iterdir():
        if path.name not in (name, "checkpoint.json"):
            path.unlink()


def load_checkpoint(
    folder: Path, optimizers: Sequence[Optimizer]
) -> tuple[dict[str, dict[str, Tensor]], dict[str, Any]] | None:
    """Restore the optimisers, and return the weights and the record. None if there is none."""
    if not (folder / "checkpoint.json").exists():
        return None
    stored = read_record(folder / "checkpoint.json")
    content = (folder / stored["file"]).read_bytes()
    if _file_name(content) != stored["file"]:
        raise InputError(f"The checkpoint in {folder} is damaged. Delete it to train afresh.")
    weights: dict[str, dict[str, Tensor]] = {}
    states: list[dict[int, dict[str, Tensor]]] = [{} for _ in optimizers]
    for name, tensor in load(content).items():
        match json.loads(name):
            case [group, weight]:
                weights.setdefault(group, {})[weight] = tensor
            case [number, parameter, key]:
                states[number].setdefault(parameter, {})[key] = tensor.clone()
    for optimizer, state in zip(optimizers, states, strict=True):
        optimizer.load_state_dict({**optimizer.state_dict(), "state": state})
    return weights, stored["record"]


def _file_name(content: bytes) -> str:
    return f"{hashlib.sha256(content).hexdigest()[:16]}.safetensors"
