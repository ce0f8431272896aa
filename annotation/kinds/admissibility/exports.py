"""The votes and verdicts tables."""

from collections import defaultdict
from collections.abc import Iterator

from annotation import guidelines
from annotation.kinds.admissibility import verdicts
from annotation.kinds.admissibility.questions import FIELDS
from annotation.models import Campaign, Member
from annotation.tables import Options, Row, Table
from generation.models import Selection


def _vote_rows(campaign: Campaign, options: Options) -> Iterator[Row]:
    names = options.names(campaign)
    imported = {member.pk for member in campaign.members.filter(origin=Member.Origin.IMPORTED)}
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
                    **_circumstances(vote, verdict.judged_as, vote.member_id in imported),
                    "simulated": campaign.is_simulated,
                    "guideline_version": vote.guideline_version,
                    "imported": vote.member_id in imported,
                }


def _circumstances(vote: verdicts.Vote, shown: int, is_imported: bool) -> Row:
    """Panch did not see an imported vote being given, and its stored time is the import's."""
    return {
        "shown_position": None if is_imported else vote.shown_order.index(shown) + 1,
        "revision": vote.revision,
        "reading_seconds": _rounded(vote.reading_seconds),
        "answering_seconds": _rounded(vote.answering_seconds),
        "submitted_at": None if is_imported else vote.submitted_at.isoformat(timespec="seconds"),
    }


def _rounded(seconds: float | None) -> float | None:
    return None if seconds is None else round(seconds, 2)


def _verdict_rows(campaign: Campaign, options: Options) -> Iterator[Row]:
    picks: defaultdict[int, list[str]] = defaultdict(list)
    made = Selection.objects.filter(candidate_set__tasks__campaign=campaign)
    for candidate, selector in made.values_list("candidate", "by"):
        picks[candidate].append(selector)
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
                "outside_admissible": verdict.candidate.admissible,
                "selected_by": " ".join(sorted(picks[verdict.candidate.pk])),
            }


def _reference_rows(campaign: Campaign, options: Options) -> Iterator[Row]:
    """A source with no admissible candidate has no row. Votes go before an outside verdict."""
    for task, judged in verdicts.by_task(campaign):
        texts = [
            one.candidate.text
            for one in judged
            if (one.candidate.admissible if one.admissible is None else one.admissible)
        ]
        if texts:
            yield {
                "id": task.document.external_id,
                "source": task.document.source,
                "references": list(dict.fromkeys(texts)),
                "simulated": campaign.is_simulated,
            }


TABLES = {
    "votes": Table(
        columns=(
            *("document", "candidate", "text", "annotator", *FIELDS, "same_as", "shown_position"),
            *("revision", "reading_seconds", "answering_seconds", "submitted_at", "simulated"),
            *("guideline_version", "imported"),
        ),
        rows=_vote_rows,
    ),
    "verdicts": Table(
        columns=(
            *("document", "candidate", "text", "votes", *FIELDS, "admissible"),
            *(f"{field}_yes" for field in FIELDS),
            *("same_as", "length", "words", "score", "run", "source", "simulated"),
            *(f"adjudicated_{field}" for field in (*FIELDS, "admissible")),
            *("outside_admissible", "selected_by"),
        ),
        rows=_verdict_rows,
    ),
    "references": Table(("id", "source", "references", "simulated"), _reference_rows),
    "guidelines": guidelines.TABLE,
}
