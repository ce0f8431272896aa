"""Run `panch agreement --models` on the data of Calderon, Reichart and Dror (ACL 2025).

    python -m benchmarks.published_judges FOLDER

FOLDER, or its subfolder votes, holds the people's and six models' labels from nitaytech/AltTest as
votes files: prompts_models.csv and summeval_models.csv.gz. The exit status is 1 if a winning rate
or an advantage differs from the published one.
"""

import argparse
import json
import sys
from pathlib import Path

from benchmarks.agreement_on_real_votes import panch

MODELS = ("gemini_flash", "gemini_pro", "gpt-4o", "llama-31", "gpt-4o-mini", "mistral-v03")
# By file and epsilon, each model's winning rate and advantage.
PUBLISHED = {
    ("prompts_models.csv", 0.15): (
        *((0.31, 0.67), (0.08, 0.63), (0.69, 0.76), (0.15, 0.67), (0.92, 0.80), (0.15, 0.67)),
    ),
    ("summeval_models.csv.gz", 0.2): (
        *((0, 0.46), (0, 0.44), (0, 0.48), (0, 0.58), (0, 0.54), (0, 0.62)),
    ),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    if (folder / "votes").is_dir():
        folder /= "votes"
    misses = 0
    for (name, epsilon), pairs in PUBLISHED.items():
        options = "--models", ",".join(MODELS), "--epsilon", epsilon, "--json"
        found = json.loads(panch("agreement", folder / name, *options))["models"]
        for model, published in zip(MODELS, pairs, strict=True):
            rate, advantage = found[model]["winning_rate"], found[model]["advantage"]
            is_same = (round(rate, 2), round(advantage, 2)) == published
            misses += not is_same
            said = "as published" if is_same else f"NOT {published}"
            print(f"{name:<24}{model:<14}{rate:.4f}  {advantage:.4f}  {said}")
    sys.exit(misses > 0)


if __name__ == "__main__":
    main()
