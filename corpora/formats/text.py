"""A text file, read a line at a time, so that memory does not grow with its size."""

import codecs
import io
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from typing import BinaryIO, TextIO

from corpora.formats import limits
from corpora.formats.rows import FileError

Opener = Callable[[], AbstractContextManager[BinaryIO]]

BLOCK = 2**20
BOM = "\ufeff"
UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


@dataclass(frozen=True)
class Text:
    open_bytes: Opener
    encoding: str

    @classmethod
    def checked(cls, open_bytes: Opener, encoding: str | None, max_bytes: int) -> "Text":
        """Refuse a file that is too large or cannot be decoded, before any row of it is used."""
        _check_size(open_bytes, max_bytes)
        with open_bytes() as stream:
            start = stream.read(len(codecs.BOM_UTF8))
        # Read as cp1252, a byte-order mark would spoil the first heading.
        if encoding := encoding or ("utf-8" if start == codecs.BOM_UTF8 else None):
            return cls(open_bytes, encoding)._decodable()
        for encoding in ("utf-16" if start.startswith(UTF16_MARKS) else "utf-8", "cp1252"):
            with suppress(FileError):
                return cls(open_bytes, encoding)._decodable()
        raise FileError("it is not UTF-8, UTF-16 or cp1252 text; name its --encoding")

    def lines(self, newline: str | None = None) -> Iterator[str]:
        """Split as `open` does. A line that is too long is cut one character past the limit."""
        with self._open(newline) as stream:
            line = stream.readline(limits.LINE_LENGTH + 1)
            while line:
                yield line
                while len(line) > limits.LINE_LENGTH and line[-1] not in "\r\n":
                    line = stream.readline(limits.LINE_LENGTH + 1)
                was_cut_at_return = len(line) > limits.LINE_LENGTH and line[-1] == "\r"
                line = stream.readline(limits.LINE_LENGTH + 1)
                if was_cut_at_return and line == "\n":
                    line = stream.readline(limits.LINE_LENGTH + 1)

    def read(self, size: int = -1) -> str:
        with self._open("") as stream:
            return stream.read(size)

    def first_character(self) -> str:
        """The first that is not white space; empty if there is none."""
        with self._open("") as stream:
            while block := stream.read(io.DEFAULT_BUFFER_SIZE):
                if rest := block.lstrip():
                    return rest[0]
        return ""

    @contextmanager
    def _open(self, newline: str | None) -> Iterator[TextIO]:
        with self.open_bytes() as raw, io.TextIOWrapper(raw, self.encoding, None, newline) as text:
            try:
                if text.read(1) != BOM:
                    text.seek(0)
                yield text
            except UnicodeError as error:
                raise FileError("it changed while it was being read") from error

    def _decodable(self) -> "Text":
        line, cannot = 1, f"cannot read it as {self.encoding}"
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding)  # refuses codecs such as hex
            decoder = codecs.getincrementaldecoder(self.encoding)()
            for block in _blocks(self.open_bytes):
                line += decoder.decode(block).count("\n")
            decoder.decode(b"", final=True)
        except UnicodeDecodeError as error:
            line += error.object.count(b"\n", 0, error.start)
            bad = f"the byte 0x{error.object[error.start : error.start + 1].hex()}"
            raise FileError(f"{cannot}: line {line}: {bad}: {error.reason}") from error
        except (LookupError, ValueError) as error:
            raise FileError(f"{cannot}: {error}") from error
        return self


def _check_size(open_bytes: Opener, max_bytes: int) -> None:
    size = feeds = returns = 0
    for block in _blocks(open_bytes):
        limits.check_size(size := size + len(block), max_bytes)
        feeds, returns = feeds + block.count(b"\n"), returns + block.count(b"\r")
    limits.check_rows(max(feeds, returns))


def _blocks(open_bytes: Opener) -> Iterator[bytes]:
    with open_bytes() as stream:
        while block := stream.read(BLOCK):
            yield block
