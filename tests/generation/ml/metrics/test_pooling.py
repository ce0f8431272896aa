"""BLEU and chrF, for a summary and for a corpus."""

from itertools import zip_longest

import numpy as np
import pytest
import sacrebleu

from generation.ml.metrics.catalog import Settings
from generation.ml.metrics.measuring import measure
from generation.ml.metrics.pooling import pooled
from tests.support.models import SENTENCES

SUMMARIES = [
    "",
    "Hi",
    *(" ".join(text.split()[2 :: 1 + n % 2]) for n, text in enumerate(SENTENCES)),
]
# One, two or three each, the fitting one last.
REFERENCES = [["Hi there"], ["Hi"], *([*SENTENCES[: n % 3], s] for n, s in enumerate(SENTENCES))]


def scores(metric, summaries, references, **settings):
    measured = measure(metric, summaries, references, Settings(**settings))[metric]
    return measured, pooled(metric, np.sum(measured.counts, axis=0))


@pytest.mark.parametrize(
    ("reference", "summary", "corpus", "sentence"),
    [
        (
            "Councils approved five low-rent buildings on Thursday",
            "Councils approve five low-rent buildings",
            28.641905,
            28.641905,
        ),
        ("kal milte hain", "kal milte hain", 0, 100),
    ],
)
def test_known_bleu_values(reference, summary, corpus, sentence):
    measured, whole = scores("bleu", [summary], [[reference]])
    assert (whole, *measured.values) == pytest.approx((corpus, sentence), abs=1e-6)


@pytest.mark.parametrize(
    ("metric", "library"), [("bleu", sacrebleu.BLEU), ("chrf", sacrebleu.CHRF)]
)
def test_scores_and_signature_are_sacrebleus_when_references_vary_in_number(metric, library):
    measured, whole = scores(metric, SUMMARIES, REFERENCES)
    corpus, sentence = library(), getattr(sacrebleu, f"sentence_{metric}")
    assert whole == corpus.corpus_score(SUMMARIES, list(zip_longest(*REFERENCES))).score
    each = [sentence(*both).score for both in zip(SUMMARIES, REFERENCES, strict=True)]
    assert measured.values == pytest.approx(each)
    assert whole != pytest.approx(np.mean(each))
    assert measured.signature.startswith(f"{metric}|{corpus.get_signature()}")


def test_another_tokenizer_finds_words_in_chinese():
    pair = ["我今天回家吃饭"], [["我明天回家吃饭"]]
    assert scores("bleu", *pair)[1] == 0
    measured, whole = scores("bleu", *pair, tokenizer="zh")
    assert whole == sacrebleu.corpus_bleu(*pair, tokenize="zh").score > 0
    assert "tok:zh" in measured.signature
