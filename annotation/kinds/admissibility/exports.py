"""The tables of verdicts and of references."""

from collections import defaultdict
from collections.abc import Iterator

from annotation.exports.tables import Options, Row, Table
from annotation.kinds.admissibility import fitted_sets
from annotation.models import Campaign
from annotation.questions import votes
from generation.models import CandidateSet, Selection


def _verdict_rows(campaign: Campaign, options: Options) -> Iterator[Row]:
    picks: defaultdict[int, list[str]] = defaultdict(list)
    made = Selection.objects.filter(candidate_set__tasks__in=campaign.study_tasks)
    for candidate, selector in made.values_list("candidate", "by"):
        picks[candidate].append(selector)
    fitted = fitted_sets.among(CandidateSet.objects.filter(tasks__campaign=campaign))
    questions = campaign.criteria
    for task, judged in votes.by_task(campaign):
        for verdict in judged:
            yield {
                "document": task.document.external_id,
                "candidate": verdict.candidate.pk,
                "text": verdict.candidate.text,
                "votes": len(verdict.votes),
                **verdict.majorities,
                "admissible": verdict.passes,
                **{f"{q.field}_yes": sum(verdict.numbers[q]) for q in questions},
                "same_as": verdict.same_as,
                "length": verdict.candidate.length,
                "words": verdict.candidate.words,
                "score": verdict.candidate.score,
                "run": task.candidate_set and task.candidate_set.run_id,
                "source": task.source,
                "simulated": campaign.is_simulated,
                **{f"adjudicated_{q.field}": verdict.rulings.get(q.field) for q in questions},
                "adjudicated_admissible": verdict.passes_with_rulings,
                "outside_admissible": verdict.candidate.admissible,
                "selected_by": " ".join(sorted(picks[verdict.candidate.pk])),
                "source_cut": task.candidate_set and task.candidate_set.source_cut,
                "own_was_fitted_to_it": task.candidate_set_id in fitted,
                "asked_words": verdict.candidate.asked_words,
            }


def _reference_rows(campaign: Campaign, options: Options) -> Iterator[Row]:
    """A source with no admissible candidate has no row. Votes override an imported verdict."""
    for task, judged in votes.by_task(campaign):
        texts = [
            one.candidate.text
            for one in judged
            if (one.candidate.admissible if one.passes is None else one.passes)
        ]
        if texts:
            yield {
                "id": task.document.external_id,
                "source": task.source,
                "references": list(dict.fromkeys(texts)),
                "simulated": campaign.is_simulated,
            }


def tables(campaign: Campaign) -> dict[str, Table]:
    fields = [question.field for question in campaign.questions]
    return {
        "verdicts": Table(
            columns={
                **{"document": str, "candidate": int, "text": str, "votes": int},
                **dict.fromkeys((*fields, "admissible"), bool),
                **{f"{field}_yes": int for field in fields},
                **{"same_as": int, "length": int, "words": int, "score": float, "run": int},
                **{"source": str, "simulated": bool},
                **{f"adjudicated_{field}": bool for field in (*fields, "admissible")},
                **{"outside_admissible": bool, "selected_by": str},
                **{"source_cut": bool, "own_was_fitted_to_it": bool, "asked_words": int},
            },
            rows=_verdict_rows,
        ),
        "references": Table(
            {"id": str, "source": str, "references": [str], "simulated": bool}, _reference_rows
        ),
    }
