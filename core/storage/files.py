"""Where whyrec keeps its files, and how it writes one without ever leaving half of it."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_data_path

PACKAGE_ROOT = Path(__file__).resolve().parents[2]


def home() -> Path:
    """The folder that holds models/ and artifacts/."""
    if chosen := os.environ.get("WHYREC_HOME"):
        return Path(chosen).expanduser().resolve()
    is_checkout = (PACKAGE_ROOT / "pyproject.toml").exists()
    return PACKAGE_ROOT if is_checkout else user_data_path("whyrec", appauthor=False)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` once it is fully written."""
    scratch = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        if path.exists():
            # Before anything is written, so that a private file's content is never readable.
            scratch.touch(0o600)
            if hasattr(os, "chown"):
                with suppress(PermissionError):
                    os.chown(scratch, path.stat().st_uid, path.stat().st_gid)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        with suppress(FileNotFoundError):
            shutil.copymode(path, scratch)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def writing(path: Path) -> Iterator[Path]:
    """Yield where to write `path` so that it changes atomically. Makes its folder if need be."""
    if is_stream(path):
        yield path
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as scratch:
        yield scratch


def is_stream(path: Path) -> bool:
    """A pipe or a device, such as /dev/stdout, must not be replaced."""
    return path.exists() and not path.is_file()


def write_bytes(path: Path, content: bytes) -> None:
    with writing(path) as target:
        target.write_bytes(content)
