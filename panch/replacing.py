"""Write a file or a folder whole or not at all, so that a failure leaves what was there."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from corpora import disk


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """A temporary path beside `target`. What is made there replaces `target` as the block ends."""
    with disk.writing(target), TemporaryDirectory(dir=target.parent, prefix=".panch-") as scratch:
        yield (new := Path(scratch, "new"))
        new.replace(target)


@contextmanager
def folders_for(path: Path) -> Iterator[None]:
    """Make the folders that `path` lies in, and take them away again if the block fails."""
    missing = [folder for folder in path.parents if not folder.exists()]
    try:
        with disk.writing(path):
            path.parent.mkdir(parents=True, exist_ok=True)
        yield
    except BaseException:
        for folder in missing:
            with suppress(OSError):  # someone else has put a file there
                folder.rmdir()
        raise


@contextmanager
def replacing(path: Path, *, mode: int = 0o666) -> Iterator[BinaryIO]:
    """An existing file keeps its permissions. A new one gets `mode`, less the umask."""
    if path.exists() and not path.is_file():  # a pipe or a device, with nothing to lose
        with disk.writing(path), path.open("wb") as stream:
            yield stream
        return
    # Appending changes nothing, and fails with this path's name if it cannot be written.
    was_there = path.exists()
    with disk.writing(path):
        path.open("ab").close()
    target = path.resolve()
    if not was_there:
        target.unlink()
    with staged(target) as new:
        new.touch(mode)
        with new.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if was_there:
            shutil.copymode(target, new)
