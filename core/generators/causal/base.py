"""A language model as a setting names it: by its name on the hub, or by its folder."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from ...errors import InputError
from ...storage.store import file_digest, key_of
from ...training.downloads import Pinned


@dataclass(frozen=True)
class Base:
    """An empty `revision` means the pinned one of the `default` model, and "main" of any other."""

    name: str
    revision: str
    default: Pinned

    @property
    def downloads(self) -> tuple[Pinned, ...]:
        if Path(self.name).is_dir():
            return ()
        if self.name == self.default.name and self.revision in ("", self.default.revision):
            return (self.default,)
        return (Pinned(self.name, self.revision or "main", megabytes=0),)

    @property
    def folder(self) -> Path | None:
        """Where its files are on this computer, if they are."""
        if self.downloads:
            return self.downloads[0].folder
        if not any(Path(self.name).glob("*.safetensors")):
            raise InputError(f"{self.name} has no safetensors weights, and whyrec loads no other.")
        return Path(self.name)

    @property
    def identity(self) -> str:
        """What tells it from another of the same name: its commit, or its files' digests."""
        if self.downloads == (self.default,):
            return self.default.revision
        if self.downloads:
            return (self.folder or Path()).name
        files = sorted(Path(self.name).glob("*.safetensors"))
        return key_of([_digest(path, path.stat().st_mtime_ns) for path in files])


def absolute(name: str) -> str:
    """A folder's full path, so that a run finds it from anywhere. A hub name stays as it is."""
    folder = Path(name).expanduser()
    return str(folder.resolve()) if folder.is_dir() else name


@lru_cache(maxsize=16)
def _digest(path: Path, changed_at: int) -> str:
    return file_digest(path)
