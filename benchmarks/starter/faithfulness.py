"""How often a generator's headlines invent a name, contradict their source, or follow from it.

    python -m benchmarks.starter.faithfulness benchmarks/starter/fresh.txt [--model first-starter]

Two models judge, and the generator uses neither. An entailment model gives each headline its
likeliest label. An entity model finds the headline's names, and a name is invented if the source
lacks any of its words.
"""

import argparse
import json
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification

from annotation.reports.cells import Coefficient
from annotation.stats.intervals import means
from benchmarks import decoding
from generation.ml import entities, pretrained
from panch.management import arguments

JUDGE = "facebook/bart-large-mnli"


@torch.inference_mode()
def labels(judge: str, pairs: Sequence[tuple[str, str]]) -> list[str]:
    tokenizer, network = pretrained.load(AutoModelForSequenceClassification, "judge", judge)
    found: dict[int, int] = {}
    for places, inputs in pretrained.Batcher(tokenizer, 512).batches(*zip(*pairs, strict=True)):
        found.update(zip(places, network(**inputs).logits.argmax(-1).tolist(), strict=True))
    return [network.config.id2label[found[place]].lower() for place in range(len(pairs))]


def invented(source: str, names: Sequence[str]) -> list[str]:
    known = set(re.findall(r"\w+", source.casefold()))
    return [name for name in names if not set(re.findall(r"\w+", name.casefold())) <= known]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("file", type=Path, help="one sentence a line")
    arguments.add_generator(parser)
    parser.add_argument("--judge", default=JUDGE)
    parser.add_argument("--out", type=Path, help="keep each headline with its judgements")
    options = parser.parse_args()
    sources = [line for line in options.file.read_text().splitlines() if not line.startswith("#")]

    sets = decoding.as_asked(sources, options)
    pairs = [(source, one.text) for source, own in zip(sources, sets, strict=True) for one in own]
    names = entities.find([text for _, text in pairs])
    rows = [
        {"source": source, "text": text, "label": label}
        | {"invented": invented(source, [name for name, _ in own])}
        for (source, text), label, own in zip(
            pairs, labels(options.judge, pairs), names, strict=True
        )
    ]
    if options.out:
        options.out.write_text("".join(json.dumps(row) + "\n" for row in rows))
    marks = [
        (bool(row["invented"]), row["label"] == "contradiction", row["label"] == "entailment")
        for row in rows
    ]
    shares = 100.0 * np.array(marks).reshape(len(sources), -1, 3)  # [sources, lengths, measures]
    print("Percent with an invented name / contradicted / entailed")
    for at, length in enumerate(options.lengths):
        print(f"L = {length:<3}", " / ".join(f"{share:.1f}" for share in shares[:, at].mean(0)))
    print("All    ", " / ".join(str(Coefficient(mean, 1)) for mean in means(shares.mean(1))))


if __name__ == "__main__":
    main()
