"""The quality selectors' share of admissible picks on the first paper's human labels.

    python -m benchmarks.selectors_on_labels FOLDER [--classifier DIR] [--write]

FOLDER holds input.txt, output.txt and label.txt, from ucfnlp/varying-length-summ.
"""

import argparse
import json
from pathlib import Path

import numpy as np

from annotation.reports.cells import Share
from annotation.stats.intervals import shares
from corpora.formats.aligned import PAPERS_FILES, PAPERS_SOURCES, read_aligned
from corpora.formats.files import InputFile
from generation.ml.selectors import files, quality, ranker
from generation.ml.selectors.features import NAMES

SHUFFLES = 20
PULL = 1.0
NOTHING = ranker.Ranker({})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--classifier", type=Path, help="score this trained selector instead")
    parser.add_argument("--features", type=Path, help="a file to keep the features in between runs")
    parser.add_argument("--write", action="store_true", help="make the fit to all sets the default")
    options = parser.parse_args()
    beside = {role: InputFile(options.folder / name) for role, name in PAPERS_FILES.items()}
    records, _ = read_aligned(InputFile(options.folder / PAPERS_SOURCES, beside=beside))
    texts = [(one.source, [c.text for c in one.candidates]) for one in records]
    labels = np.array([[c.admissible for c in one.candidates] for one in records], dtype=bool)

    def show(name: str, *runs: list[int]) -> None:
        hits = np.array([labels[np.arange(len(labels)), picks] for picks in runs])
        each = hits.mean(axis=1)
        spread = f", {each.min():.1%} to {each.max():.1%} by shuffle" if np.ptp(each) else ""
        print(f"{name:<44}{Share(shares(hits.mean(axis=0), 1)[0])}{spread}")

    print(f"{len(records)} sources; the average candidate is {labels.mean():.1%} admissible")
    show("Always the longest", [labels.shape[1] - 1] * len(labels))
    show("Oracle", labels.argmax(axis=1).tolist())
    if options.classifier:
        show("Classifier", quality.picks(files.read(options.classifier), texts))
        return

    is_kept = options.features and options.features.exists()
    features = json.loads(options.features.read_text()) if is_kept else quality.features(texts)
    if options.features:
        options.features.write_text(json.dumps(features))

    def judged(*names: str) -> list[ranker.Judged]:
        return [
            ranker.Judged(record.source, ranker.matrix(own) * np.isin(NAMES, names), verdicts)
            for record, own, verdicts in zip(records, features, labels, strict=True)
        ]

    for name, used in {
        "Entailment alone": ["entailment"],
        "Entailment and length": ["entailment", "length"],
        "All but likelihood": [name for name in NAMES if name != "likelihood"],
        "All five features, the default": NAMES,
    }.items():
        sets = judged(*used)
        show(name, *(ranker.held_out_picks(sets, NOTHING, PULL, seed) for seed in range(SHUFFLES)))
    fitted = ranker.fit(judged(*NAMES), NOTHING, PULL)
    show("The same, on the labels it was fitted to", [fitted.pick(one.features) for one in sets])
    print(fitted.weights)
    if options.write:
        ranker.DEFAULT_FILE.write_text(files.text_of(dict(fitted.weights)))


if __name__ == "__main__":
    main()
