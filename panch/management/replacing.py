"""Write a command's output so that a failure leaves the file that was there."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """The new file takes the place and the permissions of the old one as the block ends."""
    if path.exists() and not path.is_file():  # a pipe or a device, with nothing to lose
        with path.open("wb") as stream:
            yield stream
        return
    # Appending changes nothing, and fails with this path's name if it cannot be written.
    was_there = path.exists()
    path.open("ab").close()
    target = path.resolve()
    if not was_there:
        target.unlink()
    with TemporaryDirectory(dir=target.parent, prefix=".panch-") as scratch:
        with (new := Path(scratch, target.name)).open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if was_there:
            shutil.copymode(target, new)
        new.replace(target)
