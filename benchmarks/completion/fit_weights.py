"""Print the WEIGHTS of static/js/translation/completion_ranking.js.

    python -m benchmarks.completion.fit_weights top_train.tsv

What ships may be trained only on open data, so this uses Google's Hinglish-TOP (Apache-2.0). A real
team writes about other things than the open counts do. So each of that file's domains is a team,
whose open counts come from the other domains.
"""

import argparse
import csv
from collections import defaultdict
from pathlib import Path

from benchmarks.completion.open_counts import tables_of
from benchmarks.completion.typing_again import TURNS_IN_CHAT, call_on_each, page_with
from corpora.batches import chunks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="with the columns en_query, cs_query and domain")
    domains = defaultdict(list)
    with parser.parse_args().file.open() as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            domains[row["domain"].strip()].append((row["en_query"], row["cs_query"]))
    with page_with("fit.js") as page:
        for name, own in domains.items():
            others = tables_of(pair for n, pairs in domains.items() if n != name for pair in pairs)
            chats = chunks((("", *pair) for pair in own), TURNS_IN_CHAT)
            list(call_on_each(page, "collect", chats, others))
        weights = page.evaluate("fit()")
    print(", ".join(f"{name}: {weight}" for name, weight in sorted(weights.items())))


if __name__ == "__main__":
    main()
