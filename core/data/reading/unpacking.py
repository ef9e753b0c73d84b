"""From a file, packed or not, to blocks of whole lines, in bounded memory."""

import codecs
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, Any

import chardet
from isal import igzip, isal_zlib

from ...errors import InputError
from ..privacy import protected_name
from . import limits
from .questions import Question

GZIP, ZIP = b"\x1f\x8b", b"PK\x03\x04"
BLOCK_BYTES = 4 * limits.MEGABYTE
# The first block is read several times, to tell the format and find the columns.
_FIRST_BYTES = limits.MEGABYTE // 2
# What spreadsheets save. Each further candidate could win on a few accents in English text.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in (*range(1250, 1259), 874, 932, 949, 950)),
    *("gb18030", "mac-roman"),
)
DAMAGE: Any = (
    EOFError,
    igzip.BadGzipFile,
    isal_zlib.error,
    zlib.error,
    zipfile.BadZipFile,
)
# chardet gives a right code page 0.03 or more, and UTF-8 with one broken character under 0.01.
_LEAST_CONFIDENCE = 0.015


class Unpacked:
    """A file, or one `member` of a zip `archive`, without its gzip wrapping.

    `fraction` is how much has been read.
    """

    def __init__(
        self,
        path: Path,
        encoding: str | None = None,
        archive: zipfile.ZipFile | None = None,
        member: str = "",
    ) -> None:
        self.path, self.member, self.encoding = path, member, encoding
        self.name = protected_name(PurePosixPath(member).name or path.name)
        self.size = archive.getinfo(member).file_size if archive else path.stat().st_size
        self.fraction = 0.0
        self._archive = archive

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        try:
            with self._open_packed() as self._file:
                is_gzip = self._file.read(len(GZIP)) == GZIP
                self._file.seek(0)
                with igzip.open(self._file) if is_gzip else self._file as stream:
                    yield stream
        except DAMAGE as error:
            raise damaged(self.name, error) from error

    def blocks(self) -> Iterator[bytes]:
        size = 0
        with self.open() as stream:
            while block := stream.read(BLOCK_BYTES if size else min(BLOCK_BYTES, _FIRST_BYTES)):
                self.fraction = self._file.tell() / self.size
                self.check_size(size := size + len(block))
                yield block

    def line_blocks(self) -> Iterator[bytes]:
        """UTF-8 blocks that end at the end of a line."""
        rest = b""
        for block in self.utf8_blocks():
            end = (block.rfind(b"\n") + 1) or (block.rfind(b"\r") + 1)
            if end:
                yield b"".join([rest, memoryview(block)[:end]])
            rest = block[end:] if end else rest + block
            if len(rest) > limits.LINE_BYTES:
                raise InputError(
                    f"{self.name} has a line of over {limits.LINE_BYTES // limits.MEGABYTE} "
                    "MB. Save it with one review a line."
                )
        if rest:
            yield rest

    def utf8_blocks(self) -> Iterator[bytes]:
        decoder = None
        for block in self.blocks():
            # Plain ASCII says nothing about the encoding, and needs no decoding.
            if decoder is None and block.isascii() and b"\0" not in block[:100]:
                yield block
                continue
            if decoder is None:
                self.encoding = self.encoding or self._detected_encoding(block)
                decoder = codecs.getincrementaldecoder(self.encoding)(errors="replace")
            yield decoder.decode(block).encode()

    def check_size(self, unpacked_bytes: int) -> None:
        allowed = max(limits.UNPACKED_BYTES, limits.PACKING_RATIO * self.path.stat().st_size)
        if unpacked_bytes > allowed:
            raise InputError(
                f"{self.name} unpacks to more than {allowed // limits.MEGABYTE:,} MB, the "
                "limit for a file of its size. If it really holds reviews, unpack it first."
            )

    def _detected_encoding(self, block: bytes) -> str:
        found = chardet.detect(block, max_bytes=len(block), include_encodings=_ENCODINGS)
        if not found["encoding"]:
            raise InputError(
                f"{self.name} is not a table of text. Save the reviews as CSV, JSON Lines, "
                "Parquet or xlsx."
            )
        if found["confidence"] < _LEAST_CONFIDENCE or _is_garbled(block, found["encoding"]):
            raise Question(
                f"The encoding of {self.name} is unclear, as it is when one character of a UTF-8 "
                "file was cut off.",
                "Give it, for example with --encoding utf-8 or --encoding cp1252.",
                'Type it under "Encoding", such as utf-8 or cp1252.',
            )
        return found["encoding"]

    def _open_packed(self) -> IO[bytes]:
        if self._archive is None:
            return self.path.open("rb")
        try:
            return self._archive.open(self.member)
        except (RuntimeError, OSError) as error:  # a password, damage or a rare compression
            raise InputError(f"Cannot unzip {self.name}. Unzip it yourself first.") from error


def _is_garbled(block: bytes, encoding: str) -> bool:
    """Plenty of English makes chardet sure of a code page, whatever it does to the rest."""
    if encoding.lower().startswith("utf"):
        return False
    from ftfy.badness import is_bad

    lines = list(islice((line for line in block.splitlines() if not line.isascii()), 100))
    return 2 * sum(is_bad(line.decode(encoding, errors="replace")) for line in lines) > len(lines)


def check_encoding(encoding: str) -> None:
    try:
        b"text".decode(encoding, errors="replace")
    except (LookupError, ValueError) as error:
        raise InputError(f"{encoding!r} is not an encoding. Try utf-8 or cp1252.") from error


def damaged(name: str, error: Exception) -> InputError:
    return InputError(f"{name} is damaged or cut short ({error}). Download or save it again.")
