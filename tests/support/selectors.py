"""Run selection jobs without their models: a candidate's "entailment" is its count of pluses."""

import pytest
from django.test import override_settings

from corpora.formats.candidates import CandidateRecord

PREDICTED_LENGTH = 8


def candidate(text, length, score=None, admissible=None):
    return CandidateRecord(text, length, score, admissible=admissible)


@pytest.fixture
def selectors(monkeypatch):
    from generation.ml import pretrained
    from generation.ml.selectors import features, quality, summariser

    def stand_in(sets):
        blank = dict.fromkeys(features.NAMES, 0.0)
        return [
            [blank | {"entailment": t.count("+"), "novelty": t.count("?") / 100} for t in texts]
            for _, texts in sets
        ]

    monkeypatch.setattr(quality, "features", stand_in)
    monkeypatch.setattr(
        summariser, "predicted_lengths", lambda *given: [PREDICTED_LENGTH] * len(given[-1])
    )
    # And a word is a token.
    monkeypatch.setattr(
        pretrained,
        "is_too_long",
        lambda model, *texts, max_length: len(" ".join(texts).split()) > max_length,
    )
    with override_settings(RUN_SELECTORS=True):
        yield
