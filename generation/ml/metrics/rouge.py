"""ROUGE as the papers report it: rouge-score with stemming, the mean of F1, from 0 to 100."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from importlib.metadata import version

import regex
from nltk.stem import PorterStemmer
from rouge_score.rouge_scorer import RougeScorer

from generation.ml.metrics.catalog import Measured, signature_of

VARIANTS = ("rouge1", "rouge2", "rougeL")
BY_SENTENCE = "rougeLsum"
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
# Such as Devanagari's vowel signs, at which \w would cut a word.
_MARKS = r"[\p{Mn}\p{Mc}]*"
# Where a script has no spaces, each letter stands for a word.
_WORD = regex.compile(
    rf"[\p{{L}}&&{_UNSPACED}]{_MARKS}|(?:[[\p{{L}}--{_UNSPACED}]\p{{N}}]{_MARKS})+", regex.VERSION1
)
# Joiners and soft hyphens change only a word's looks. A zero-width space does separate words.
_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}--\u200b]", regex.VERSION1)
# rouge-score's own splitter needs a download. A title or an initial ends no sentence.
_SENTENCE_END = regex.compile(
    r"""(?<=\p{Sentence_Terminal}["'”’)]*)(?<!\b(?:Mrs?|Ms|Dr|Prof|St|vs|\p{Lu}|\p{L}\.\p{L})\.)\s+"""
    r"|(?<=[。！？])"
)
_stem = lru_cache(maxsize=100_000)(PorterStemmer().stem)


class AnyScriptTokenizer:
    """rouge-score's own keeps only a-z and 0-9. On ASCII text the two give the same tokens."""

    def tokenize(self, text: str) -> list[str]:
        plain = unicodedata.normalize("NFC", _INVISIBLE.sub("", text).casefold())
        return [_stem(word) if len(word) > 3 else word for word in _WORD.findall(plain)]


_SCORER = RougeScorer(VARIANTS, tokenizer=AnyScriptTokenizer())
_SENTENCE_SCORER = RougeScorer([BY_SENTENCE], tokenizer=AnyScriptTokenizer())


def measure(
    summaries: Sequence[str], references: Sequence[Sequence[str]], *_: object
) -> dict[str, Measured]:
    rows = [
        [*scores(*both), _by_sentence(*both)] for both in zip(summaries, references, strict=True)
    ]
    signed = signature(references)
    return {
        name: Measured([row[place] for row in rows], None, signed)
        for place, name in enumerate((*VARIANTS, BY_SENTENCE))
    }


def signature(references: Sequence[Sequence[str]] = (("",),)) -> str:
    """By default, for one reference to each summary."""
    library = f"rouge-score:{version('rouge-score')}"
    return signature_of("rouge", references, "stem:yes|tok:unicode|mean:f1|lsum:sentences", library)


def scores(summary: str, references: Sequence[str]) -> list[float]:
    """For each variant, the F1 against the reference that suits the summary best."""
    best = _SCORER.score_multi(targets=references, prediction=summary)
    return [100.0 * best[name].fmeasure for name in VARIANTS]


def _by_sentence(summary: str, references: Sequence[str]) -> float:
    """rouge-score takes each line for a sentence."""
    lines, *targets = (_SENTENCE_END.sub("\n", text) for text in (summary, *references))
    return 100.0 * float(_SENTENCE_SCORER.score_multi(targets, lines)[BY_SENTENCE].fmeasure)
