"""Work through a file's records a part at a time, so that output and progress come as it goes."""

import time
from collections.abc import Iterator, Sequence
from typing import TypeVar

from generation.overgeneration import runs
from panch.management.base import PanchCommand

Record = TypeVar("Record")

# The first part is small, for an early estimate. Later ones give batches of more even length.
FIRST_PART, PART = 16, 128


def in_parts(command: PanchCommand, records: Sequence[Record]) -> Iterator[Sequence[Record]]:
    began, done = time.monotonic(), 0
    while done < len(records):
        part = records[done : done + (PART if done else FIRST_PART)]
        yield part
        done += len(part)
        left = (time.monotonic() - began) / done * (len(records) - done)
        rest = f", about {runs.duration(left)} left" if left else ""
        command.tell(f"{done:,} of {len(records):,} done{rest}.")
