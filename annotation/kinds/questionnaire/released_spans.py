"""A release's spans: their part, their checks, and their statistics."""

from collections import defaultdict
from collections.abc import Iterator

from annotation.questions.span_results import SpanResults
from annotation.questions.types import Spans
from annotation.releases.folder import Folder, row_set
from annotation.releases.publication import Part
from annotation.stats import spans
from annotation.stats.spans import Mark, Marked

PART = Part(
    "A row for each span that a counted annotator marked. Someone with a row in `votes` and none "
    "here marked nothing. Offsets count code points from 0, and the end is not included.",
    "document",
    # Spans could piece together a summary that is withheld for copying its source.
    withheld=("text",),
)


def marks(release: Folder, question: Spans) -> defaultdict[tuple[int, str], list[Mark]]:
    """By candidate and annotator."""
    columns = ("question", "candidate", "annotator", "label", "word_start", "word_end")
    found = defaultdict(list)
    for key, pk, annotator, *mark in release.table("spans", *columns).itertuples(index=False):
        if key == question.field:
            found[pk, annotator].append(Mark(*mark))
    return found


def results(release: Folder, question: Spans) -> SpanResults:
    given, voters = marks(release, question), defaultdict(list)
    votes = release.table("votes", "candidate", "annotator", "same_as")
    for pk, annotator, _ in votes.itertuples(index=False):
        voters[pk].append(annotator)
    repeats = set(votes.dropna(subset="same_as")["candidate"])
    rated = release.table("verdicts", "candidate", "document", "system", "text")
    summaries = []
    for pk, source, system, text in rated.itertuples(index=False):
        if own := [given[pk, annotator] for annotator in voters[pk]]:
            # A withheld text keeps its spaces, which not every script puts between its words.
            words = max([len(spans.word_bounds(text)), *(one.end for each in own for one in each)])
            summaries.append(Marked(source, system, words, own, pk in repeats))
    return SpanResults(question, summaries, release.facts["overlap"], release.facts["simulated"])


def discrepancies(release: Folder, questions: list[Spans]) -> Iterator[str]:
    key = ("document", "system", "candidate", "annotator")
    if strays := row_set(release.table("spans", *key)) - row_set(release.table("votes", *key)):
        yield f"spans: {len(strays):,} annotators’ spans on a summary have no row in votes"
    allowed = {(question.field, label) for question in questions for label in question.labels}
    for question, label in sorted(row_set(release.table("spans", "question", "label")) - allowed):
        yield f"spans: {label!r:.80} is no label of a question {question!r:.80}"
    if release.facts["ids_only"]:
        return
    texts = dict(row_set(release.table("verdicts", "candidate", "text")))
    rows = release.table("spans", "candidate", "start", "end", "text", "word_start", "word_end")
    wrong = sum(
        (
            texts.get(pk, "")[start:end],
            *spans.in_words(spans.word_bounds(texts.get(pk, "")), start, end),
        )
        != tuple(stated)
        for pk, start, end, *stated in rows.itertuples(index=False)
    )
    if wrong:
        yield f"spans: {wrong:,} rows do not hold the text or the words at their offsets"
