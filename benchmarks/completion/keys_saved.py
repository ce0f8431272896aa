"""The share of keys that word completion saves, when a team's translations are typed again.

    python -m benchmarks.completion.keys_saved gupshup_200.jsonl

Chats are replayed in order, each with the counts of those before it, through the page's own ranking
in Chromium. The typist takes every completion that is right, at the cost of one key.
"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.completion.typing_again import call_on_each, page_with, read_chats


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "file", type=Path, help="JSON Lines with dialogue and translation, or a .tsv of turns"
    )
    chats = read_chats(parser.parse_args().file)
    with page_with("replay.js") as page:
        rows = [
            [sum(len(text) for _, _, text in chat), *found]
            for chat, found in zip(chats, call_on_each(page, "replay", chats), strict=True)
        ]
    every = np.array(rows)
    for name, part in {"All": every, "First 20": every[:20], "Last 20": every[-20:]}.items():
        characters, keys, with_spaces, milliseconds = part.sum(axis=0)
        print(
            f"{name} ({len(part)} chats, {characters:,.0f} characters): "
            f"{1 - keys / characters:.1%} saved, "
            f"{1 - with_spaces / characters:.1%} without the spaces, "
            f"{milliseconds / keys:.2f} ms a key"
        )


if __name__ == "__main__":
    main()
