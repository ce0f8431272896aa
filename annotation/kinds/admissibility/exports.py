"""The votes and verdicts tables."""

from collections.abc import Iterator

from annotation import guidelines
from annotation.kinds.admissibility import verdicts
from annotation.kinds.admissibility.questions import FIELDS
from annotation.models import Campaign
from annotation.tables import Options, Row, Table


def _vote_rows(campaign: Campaign, options: Options) -> Iterator[Row]:
    names = options.names(campaign)
    for task, judged in verdicts.by_task(campaign):
        for verdict in judged:
            for vote in verdict.votes:
                yield {
                    "document": task.document.external_id,
                    "candidate": verdict.candidate.pk,
                    "text": verdict.candidate.text,
                    "annotator": names[vote.member_id],
                    **{field: getattr(vote, field) for field in FIELDS},
                    "same_as": verdict.same_as,
                    "shown_position": vote.shown_order.index(verdict.judged_as) + 1,
                    "revision": vote.revision,
                    "reading_seconds": round(vote.reading_seconds, 2),
                    "answering_seconds": round(vote.answering_seconds, 2),
                    "submitted_at": vote.submitted_at.isoformat(timespec="seconds"),
                    "simulated": campaign.is_simulated,
                    "guideline_version": vote.guideline_version,
                }


def _verdict_rows(campaign: Campaign, options: Options) -> Iterator[Row]:
    for task, judged in verdicts.by_task(campaign):
        for verdict in judged:
            yield {
                "document": task.document.external_id,
                "candidate": verdict.candidate.pk,
                "text": verdict.candidate.text,
                "votes": len(verdict.votes),
                **verdict.majorities,
                "admissible": verdict.admissible,
                **{f"{field}_yes": count for field, count in verdict.yes_counts.items()},
                "same_as": verdict.same_as,
                "length": verdict.candidate.length,
                "words": verdict.candidate.words,
                "score": verdict.candidate.score,
                "run": task.candidate_set and task.candidate_set.run_id,
                "source": task.document.source,
                "simulated": campaign.is_simulated,
                **{f"adjudicated_{field}": verdict.rulings.get(field) for field in FIELDS},
                "adjudicated_admissible": verdict.adjudicated,
            }


TABLES = {
    "votes": Table(
        columns=(
            *("document", "candidate", "text", "annotator", *FIELDS, "same_as", "shown_position"),
            *("revision", "reading_seconds", "answering_seconds", "submitted_at", "simulated"),
            "guideline_version",
        ),
        rows=_vote_rows,
    ),
    "verdicts": Table(
        columns=(
            *("document", "candidate", "text", "votes", *FIELDS, "admissible"),
            *(f"{field}_yes" for field in FIELDS),
            *("same_as", "length", "words", "score", "run", "source", "simulated"),
            *(f"adjudicated_{field}" for field in (*FIELDS, "admissible")),
        ),
        rows=_verdict_rows,
    ),
    "guidelines": guidelines.TABLE,
}
