"""Decode for a benchmark, which stops if a source fails."""

import time
from argparse import Namespace
from collections.abc import Sequence

from generation.ml.generator.model import Generator, Summary
from generation.ml.options import with_defaults


def as_asked(sources: Sequence[str], options: Namespace) -> list[list[Summary]]:
    """With the flags and defaults of `panch summarize`. It prints the settings that they gave."""
    generator = Generator(options.model)
    search, fast = with_defaults(options.model, options.search, options.fast)
    beam, began = options.beam or generator.default_beam, time.monotonic()
    sets = generator.summarize_all(sources, options.lengths, beam, search=search, fast=fast)
    print(
        f"{len(sources)} sources, search {search}, {'fast' if fast else 'exact'}, beam {beam}, "
        f"{generator.device}, {generator.precision_for(fast=fast)}, "
        f"{(time.monotonic() - began) / len(sources):.1f} s a source",
        flush=True,
    )
    return sets
