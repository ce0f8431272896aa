"""Print the WEIGHTS of static/js/translation/completion_ranking.js.

    python -m benchmarks.completion.fit_weights cmu_dog_train.tsv

The chats are shuffled, so that a team's last chat is seldom on the topic of its next one. They are
dealt to teams of several sizes, since the weights must serve young campaigns and old ones.
"""

import argparse
import random
from itertools import islice
from pathlib import Path

from benchmarks.completion.typing_again import call_on_each, page_with, read_chats

SEED, TEAM_CHATS = 0, (50, 100, 250)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="an English turn, a tab and its translation")
    chats = read_chats(parser.parse_args().file)
    random.Random(SEED).shuffle(chats)
    left = iter(chats)
    with page_with("fit.js") as page:
        for size in TEAM_CHATS:
            list(call_on_each(page, "collect", islice(left, size)))
        weights = page.evaluate("fit()")
    print(", ".join(f"{name}: {weight}" for name, weight in sorted(weights.items())))


if __name__ == "__main__":
    main()
