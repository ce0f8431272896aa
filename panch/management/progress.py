"""Show progress on standard error: as a bar on a terminal, and as plain lines in a file."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Self, TypeVar

from tqdm import tqdm

from generation.progress import Progress

Record = TypeVar("Record")
Result = TypeVar("Result")

# Text models get a small first batch for an early estimate, then larger ones that pad less.
TEXT_BATCHES = {"first": 16, "size": 128}


class Display:
    def __enter__(self) -> Self:
        self.bar = tqdm(bar_format="{percentage:3.0f}%|{bar:20}| {desc}", disable=None, total=1)
        self.last_line = ""
        return self

    def __exit__(self, *exception: object) -> None:
        self.bar.close()

    def show(self, progress: Progress, label: str = "") -> None:
        line = f"{label}{progress}"
        if not self.bar.disable:
            self.bar.n, self.bar.total = progress.done, progress.total or 1
            self.bar.set_description_str(line)
        elif line != self.last_line:
            print(line, file=sys.stderr, flush=True)
        self.last_line = line


def in_batches(
    records: Sequence[Record],
    work: Callable[[Sequence[Record]], Sequence[Result]],
    *,
    size: int,
    first: int = 0,
) -> Iterator[list[tuple[Record, Result]]]:
    """Yield each batch of records with its results. The bar is hidden while the caller prints."""
    began, done, total = time.monotonic(), 0, len(records)
    with Display() as display:
        while done < total:
            batch = records[done : done + (size if done else first or size)]
            results = work(batch)
            display.bar.clear()
            yield list(zip(batch, results, strict=True))
            done += len(batch)
            seconds_left = (time.monotonic() - began) / done * (total - done)
            display.show(Progress(done, total, "done", done < total, seconds_left))
