"""The share of keys that word completion saves, when a team's translations are typed again.

    python -m benchmarks.completion.keys_saved gupshup_200.jsonl

Chats are replayed in order, each with the counts of those before it, through the page's own ranking
in Chromium. The typist takes every completion that is right, at the cost of one key.
"""

import argparse
import json
import shutil
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from corpora.codemix.completion import counts

RANKING = Path(__file__).parents[2] / "static/js/translation/completion_ranking.js"
REPLAY = Path(__file__).with_name("replay.js")


def turns(dialogue: str) -> list[tuple[str, str]]:
    lines = (line.partition(":") for line in dialogue.splitlines() if line.strip())
    return [(speaker.strip(), " ".join(text.split())) for speaker, _, text in lines]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="JSON Lines with dialogue and translation")
    chats = map(json.loads, parser.parse_args().file.read_text().splitlines())
    earlier: list[tuple[str, str, bool]] = []
    rows = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.add_script_tag(content=RANKING.read_text() + REPLAY.read_text(), type="module")
        page.wait_for_function("'replay' in globalThis")
        for chat in chats:
            english, typed = turns(chat["dialogue"]), turns(chat["translation"])
            if len(english) != len(typed):
                continue
            speakers, sources = map(list, zip(*english, strict=True))
            texts = [text for _, text in typed]
            tables = counts.for_chat(set(counts.words_of(" ".join(sources))), earlier)
            given = {"tables": tables, "sources": sources, "speakers": speakers, "texts": texts}
            found = page.evaluate("(text) => replay(JSON.parse(text))", json.dumps(given))
            rows.append([sum(map(len, texts)), *found])
            earlier += [(source, text, False) for source, text in zip(sources, texts, strict=True)]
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
