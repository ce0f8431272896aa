"""Pick by quality with any selector. Each model is loaded once, when it is first needed."""

from collections.abc import Sequence

from generation.ml import pretrained
from generation.ml.options import ENTAILMENT_MODEL, SUMMARISER
from generation.ml.selectors import classifier, entailment, files, summariser, windows
from generation.ml.selectors.features import Features, features_of
from generation.ml.selectors.ranker import Ranker, matrix

Sets = Sequence[tuple[str, Sequence[str]]]  # (source, candidates)

SETS_PER_PASS = 8


def features(sets: Sets) -> list[list[Features]]:
    if not sets:
        return []
    by_set = entailment.log_odds(ENTAILMENT_MODEL, sets)
    likelihoods = summariser.loaded(SUMMARISER).likelihoods
    return [
        [
            features_of(source, text, entailment=odds, likelihood=likelihood)
            for text, odds, likelihood in zip(texts, own, likelihoods(source, texts), strict=True)
        ]
        for (source, texts), own in zip(sets, by_set, strict=True)
    ]


def picks(
    selector: files.Selector | None, sets: Sets, known: list[list[Features]] | None = None
) -> list[int]:
    """Each set's best candidate, by the default selector if none is given."""
    if model := _classifier_of(selector):
        starts = range(0, len(sets), SETS_PER_PASS)
        return [pick for at in starts for pick in model.picks(sets[at : at + SETS_PER_PASS])]
    ranker = Ranker(selector.weights) if selector and selector.weights else Ranker.default()
    return [ranker.pick(matrix(own)) for own in known or features(sets)]


def reads_in_part(selector: files.Selector | None, source: str, texts: Sequence[str]) -> bool:
    """Whether the source or a candidate is over a limit, so that only its beginning is read."""
    if model := _classifier_of(selector):
        return model.reads_in_part(source, texts)
    limits = [
        *((name, source, windows.MAX_TOKENS) for name in (SUMMARISER, ENTAILMENT_MODEL)),
        *((SUMMARISER, text, summariser.MAX_SUMMARY_TOKENS) for text in texts),
    ]
    return any(pretrained.is_too_long(name, text, max_length=most) for name, text, most in limits)


def _classifier_of(selector: files.Selector | None) -> classifier.PairClassifier | None:
    return classifier.load(selector.name) if selector and selector.weights is None else None
