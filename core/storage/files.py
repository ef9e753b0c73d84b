"""Where whyrec keeps its files, and how it writes one without ever leaving half of it."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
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
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_bytes(path: Path, content: bytes) -> None:
    """Write a file atomically, making its folder if need be."""
    if path.exists() and not path.is_file():
        # A pipe or a device, such as /dev/stdout, must not be replaced.
        path.write_bytes(content)
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as scratch:
        scratch.write_bytes(content)
