"""From a file, packed or not, to blocks of whole lines, in bounded memory."""

import codecs
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Any

import chardet
from isal import igzip, isal_zlib

from ...errors import InputError
from . import limits

GZIP, ZIP = b"\x1f\x8b", b"PK\x03\x04"
BLOCK_BYTES = 4 * limits.MEGABYTE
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


class Unpacked:
    """A file's content without its gzip or zip wrapping. `fraction` is how much has been read."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.fraction = 0.0
        self.encoding = "ascii"

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        try:
            with ExitStack() as stack:
                self._file = stack.enter_context(self.path.open("rb"))
                yield self._unwrap(self._unwrap(self._file, stack), stack)
        except DAMAGE as error:
            raise InputError(
                f"{self.path.name} is damaged or cut short ({error}). Download or save it again."
            ) from error

    def blocks(self) -> Iterator[bytes]:
        size, packed_size = 0, self.path.stat().st_size
        with self.open() as stream:
            while block := stream.read(BLOCK_BYTES):
                self.fraction = self._file.tell() / packed_size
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
                    f"{self.path.name} has a line of over {limits.LINE_BYTES // limits.MEGABYTE} "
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
                found = chardet.detect(block, max_bytes=len(block), include_encodings=_ENCODINGS)
                if not found["encoding"]:
                    raise InputError(
                        f"{self.path.name} is not a table of text. Save the reviews as CSV, "
                        "JSON Lines, Parquet or xlsx."
                    )
                self.encoding = found["encoding"]
                decoder = codecs.getincrementaldecoder(self.encoding)(errors="replace")
            yield decoder.decode(block).encode()

    def check_size(self, unpacked_bytes: int) -> None:
        allowed = max(limits.UNPACKED_BYTES, limits.PACKING_RATIO * self.path.stat().st_size)
        if unpacked_bytes > allowed:
            raise InputError(
                f"{self.path.name} unpacks to more than {allowed // limits.MEGABYTE:,} MB, the "
                "limit for a file of its size. If it really holds reviews, unpack it first."
            )

    def _unwrap(self, stream: IO[bytes], stack: ExitStack) -> IO[bytes]:
        start = stream.read(len(ZIP))
        stream.seek(0)
        if start.startswith(GZIP):
            return stack.enter_context(igzip.open(stream))
        if start != ZIP or stream is not self._file:
            return stream
        archive = stack.enter_context(zipfile.ZipFile(stream))
        self.check_size(sum(member.file_size for member in archive.infolist()))
        if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):  # a workbook
            stream.seek(0)
            return stream
        names = [name for name in archive.namelist() if _could_hold_reviews(name)]
        if len(names) != 1:
            raise InputError(
                f"{self.path.name} holds {len(names)} files ({', '.join(names[:5])}). "
                "Unzip it and choose the one with the reviews."
            )
        try:
            return stack.enter_context(archive.open(names[0]))
        except (RuntimeError, OSError) as error:  # a password, damage or a rare compression
            raise InputError(f"Cannot unzip {self.path.name}. Unzip it yourself first.") from error


def _could_hold_reviews(name: str) -> bool:
    skipped = (".", "readme", "licen", "thumbs.db")
    return not name.endswith("/") and not PurePosixPath(name).name.lower().startswith(skipped)
