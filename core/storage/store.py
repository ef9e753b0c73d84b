"""The cache: each step's output, stored under a key made from what went into it.

An entry is a folder of parts (Parquet, JSON, safetensors) and a manifest. The manifest is written
last, so an entry exists either whole or not at all.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Protocol

from filelock import FileLock

from ..errors import DamagedError, InputError
from .files import replacing, write_bytes

FORMAT_VERSION = 2
MANIFEST = "manifest.json"

Area = Literal["artifacts", "models"]

# The suffix of a part's name gives its type: a DataFrame for .parquet, a dict of NumPy arrays
# for .safetensors, and anything that JSON can hold for .json.
Parts = Mapping[str, Any]


def key_of(*inputs: Any) -> str:
    """A short digest of JSON values and dataclasses. The order of a dict does not matter.

    Whatever has a `key` of its own, such as a step, an entry or a generator, enters by that key.
    """
    canonical = json.dumps(inputs, sort_keys=True, default=_keyed)
    return hashlib.sha256(canonical.encode()).hexdigest()[:16]


def _keyed(value: Any) -> Any:
    return value.key if hasattr(value, "key") else asdict(value)


def write_record(path: Path, record: Mapping[str, Any]) -> None:
    """Store a JSON object with the format version."""
    write_bytes(path, json.dumps({"format": FORMAT_VERSION, **record}, indent=1).encode())


def read_record(path: Path) -> dict[str, Any]:
    """Read what `write_record` stored."""
    try:
        record = json.loads(path.read_bytes())
        is_newer = record.pop("format") > FORMAT_VERSION
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise DamagedError(f"{path} is damaged. Delete it and run the step again.") from error
    if is_newer:
        raise InputError(f"{path} was written by a newer whyrec. Upgrade whyrec to open it.")
    return dict(record)


@dataclass(frozen=True)
class Entry:
    """The place of one step's output, which may not be computed yet."""

    folder: Path

    @property
    def key(self) -> str:
        return self.folder.name

    @property
    def dataset_key(self) -> str:
        return self.folder.parent.parent.name

    @property
    def exists(self) -> bool:
        return (self.folder / MANIFEST).exists()

    @property
    def stored_at(self) -> int:
        return (self.folder / MANIFEST).stat().st_mtime_ns

    @property
    def file_states(self) -> tuple[tuple[int, int], ...]:
        """Changes whenever one of its files does."""
        states = (path.stat() for path in sorted(self.folder.glob("[!.]*.*")))
        return tuple((state.st_mtime_ns, state.st_size) for state in states)

    @property
    def lock(self) -> FileLock:
        """Held while the entry is computed. The system releases it if the process dies."""
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        return FileLock(self.folder.with_suffix(".lock"))

    def fill(self, compute: Callable[[], Parts]) -> "Entry":
        """Compute and store the parts unless they exist. Concurrent callers compute once."""
        if not self.exists:
            with self.lock:
                if not self.exists:
                    self._write(compute())
        return self

    def read(self, name: str) -> Any:
        """Load one part, checked against the digest that it was stored with."""
        self.verify(name)
        return _load(self._parts()[name][0])

    def verify(self, *names: str) -> None:
        """Raise DamagedError unless these parts, or else all, are as they were stored."""
        parts = self._parts()
        for name in names or parts:
            path, digest = parts.get(name, (self.folder / name, None))
            if not path.exists() or file_digest(path) != digest:
                raise DamagedError(
                    f"{path} is damaged. Delete the folder {self.folder} and run the step again; "
                    "nothing else is affected."
                )

    def revise(self, name: str, value: Any) -> None:
        """Migrate one part. It gets a new file, so that the entry is whole at every moment."""
        with self.lock:
            manifest, (old, _) = read_record(self.folder / MANIFEST), self._parts()[name]
            stored_at, new = self.stored_at, self.folder / f"{key_of(value)}-{name}"
            with replacing(new) as scratch:
                _save(scratch, new.suffix, value)
            manifest["parts"][name] = file_digest(new)
            manifest.setdefault("files", {})[name] = new.name
            write_record(self.folder / MANIFEST, manifest)
            os.utime(self.folder / MANIFEST, ns=(stored_at, stored_at))
            if old != new:
                old.unlink()

    def touch(self) -> None:
        """Make this the newest entry of its step."""
        (self.folder / MANIFEST).touch()

    def delete(self) -> None:
        (self.folder / MANIFEST).unlink(missing_ok=True)
        shutil.rmtree(self.folder, ignore_errors=True)

    def _parts(self) -> dict[str, tuple[Path, str]]:
        """Each part's file and digest."""
        manifest = read_record(self.folder / MANIFEST)
        files = manifest.get("files", {})
        return {
            name: (self.folder / files.get(name, name), digest)
            for name, digest in manifest["parts"].items()
        }

    def _write(self, parts: Parts) -> None:
        self.folder.mkdir(exist_ok=True)
        for name, value in parts.items():
            with replacing(self.folder / name) as scratch:
                _save(scratch, Path(name).suffix, value)
        digests = {name: file_digest(self.folder / name) for name in parts}
        write_record(self.folder / MANIFEST, {"parts": digests})


class Owner(Protocol):
    """The data set that entries are computed from."""

    @property
    def home(self) -> Path: ...
    @property
    def key(self) -> str: ...


@dataclass(frozen=True)
class Step:
    """A kind of computation. Raise `version` whenever its output changes.

    `reads` are the steps whose output it uses. Their keys are part of its own, so a change to
    one of them can never serve a stale result here.
    """

    kind: str
    version: int
    area: Area = "artifacts"
    reads: tuple["Step", ...] = ()

    @cached_property
    def key(self) -> str:
        return key_of(self.kind, self.version, self.reads)

    def entry(self, dataset: Owner, *inputs: Any) -> Entry:
        # Without `reads`, the step has the key that format 1 gave it.
        key = key_of(self.kind, self.version, dataset.key, inputs, *self.reads)
        return Entry(self.folder(dataset) / key)

    def entries(self, dataset: Owner, dataset_key: str | None = None) -> list[Entry]:
        """Every finished entry for a data set, or for another key of its home. Oldest first."""
        manifests = self.folder(dataset, dataset_key).glob(f"*/{MANIFEST}")
        return sorted((Entry(path.parent) for path in manifests), key=lambda e: e.stored_at)

    def folder(self, dataset: Owner, dataset_key: str | None = None) -> Path:
        return dataset_folder(dataset.home, self.area, dataset_key or dataset.key) / self.kind


def dataset_folder(home: Path, area: Area, dataset_key: str) -> Path:
    """The folder that holds everything computed from one data set."""
    return home / area / dataset_key


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _save(path: Path, suffix: str, value: Any) -> None:
    if suffix == ".parquet":
        value.to_parquet(path, index=False)
    elif suffix == ".safetensors":
        import numpy as np
        from safetensors.numpy import save

        # safetensors writes an array's memory as it lies, whatever its strides.
        path.write_bytes(save({k: np.asarray(array, order="C") for k, array in value.items()}))
    else:
        path.write_bytes(json.dumps(value).encode())


def _load(path: Path) -> Any:
    if path.suffix == ".parquet":
        import pandas as pd

        return pd.read_parquet(path)
    if path.suffix == ".safetensors":
        from safetensors.numpy import load_file

        return load_file(path)
    return json.loads(path.read_bytes())
