"""The votes and verdicts tables."""

from collections import defaultdict
from collections.abc import Iterator

from annotation.exports import documents
from annotation.exports.tables import Options, Row, Table
from annotation.exports.votes import votes_table
from annotation.kinds.admissibility import fitted_sets, verdicts
from annotation.kinds.admissibility.questions import FIELDS, QUESTIONNAIRE
from annotation.models import Campaign
from annotation.setup import guidelines
from generation.models import CandidateSet, Selection


def _verdict_rows(campaign: Campaign, options: Options) -> Iterator[Row]:
    picks: defaultdict[int, list[str]] = defaultdict(list)
    made = Selection.objects.filter(candidate_set__tasks__campaign=campaign)
    for candidate, selector in made.values_list("candidate", "by"):
        picks[candidate].append(selector)
    fitted = fitted_sets.among(CandidateSet.objects.filter(tasks__campaign=campaign))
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
                "source_cut": task.candidate_set and task.candidate_set.source_cut,
                "own_was_fitted_to_it": task.candidate_set_id in fitted,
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
    "votes": votes_table(QUESTIONNAIRE),
    "verdicts": Table(
        columns={
            **{"document": str, "candidate": int, "text": str, "votes": int},
            **dict.fromkeys((*FIELDS, "admissible"), bool),
            **{f"{field}_yes": int for field in FIELDS},
            **{"same_as": int, "length": int, "words": int, "score": float, "run": int},
            **{"source": str, "simulated": bool},
            **{f"adjudicated_{field}": bool for field in (*FIELDS, "admissible")},
            **{"outside_admissible": bool, "selected_by": str},
            **{"source_cut": bool, "own_was_fitted_to_it": bool},
        },
        rows=_verdict_rows,
    ),
    "references": Table(
        {"id": str, "source": str, "references": [str], "simulated": bool}, _reference_rows
    ),
    "documents": documents.SENTENCES,
    "guidelines": guidelines.TABLE,
}
