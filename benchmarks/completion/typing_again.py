"""Give a team's chats, one by one, to the page's own ranking in Chromium."""

import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Page, sync_playwright

from corpora.codemix.completion import counts

RANKING = Path(__file__).parents[2] / "static/js/translation/completion_ranking.js"
TURNS_IN_CHAT = 10

Chat = list[tuple[str, str, str]]  # each turn's speaker, English and translation


def read_chats(path: Path) -> list[Chat]:
    """JSON Lines of chats, or a .tsv of English and translated turns, which is cut into chats."""
    lines = [line for line in path.read_text().split("\n") if line.strip()]
    if path.suffix == ".tsv":
        rows = ([" ".join(cell.split()) for cell in line.partition("\t")[::2]] for line in lines)
        turns = [("", source, text) for source, text in rows if source and text]
        return [turns[at : at + TURNS_IN_CHAT] for at in range(0, len(turns), TURNS_IN_CHAT)]
    pairs = ((_turns(c["dialogue"]), _turns(c["translation"])) for c in map(json.loads, lines))
    return [
        [(*turn, text) for turn, (_, text) in zip(english, typed, strict=True)]
        for english, typed in pairs
        if len(english) == len(typed)
    ]


@contextmanager
def page_with(script: str) -> Iterator[Page]:
    """A page that has run the ranking and then `script` of this folder, as one module."""
    code = RANKING.read_text() + Path(__file__).with_name(script).read_text()
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.add_script_tag(content=f"{code}globalThis.isReady = true;", type="module")
        page.wait_for_function("'isReady' in globalThis")
        yield page


def call_on_each(
    page: Page, function: str, chats: Iterable[Chat], open_counts: dict[str, Any] | None = None
) -> Iterator[Any]:
    """Each chat comes with the counts of those before it, and by default Panch's open counts."""
    earlier: list[tuple[str, str, bool]] = []
    for chat in chats:
        speakers, sources, texts = zip(*chat, strict=True)
        tables = counts.for_chat(set(counts.words_of(" ".join(sources))), earlier)
        tables["open"] = open_counts or tables["open"]
        given = {"tables": tables, "sources": sources, "speakers": speakers, "texts": texts}
        yield page.evaluate(f"(text) => {function}(JSON.parse(text))", json.dumps(given))
        earlier += [(source, text, False) for _, source, text in chat]


def _turns(dialogue: str) -> list[tuple[str, str]]:
    lines = (line.partition(":") for line in dialogue.splitlines() if line.strip())
    return [(speaker.strip(), " ".join(text.split())) for speaker, _, text in lines]
