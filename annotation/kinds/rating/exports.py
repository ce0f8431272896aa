"""The ratings one by one, and each summary's means."""

from collections.abc import Iterator
from statistics import fmean

from annotation.exports import documents
from annotation.exports.tables import Options, Row, Table
from annotation.exports.votes import votes_table
from annotation.kinds.rating.questions import FIELDS, QUESTIONNAIRE
from annotation.models import Campaign
from annotation.questions import votes
from annotation.setup import guidelines
from corpora.formats.references import joined
from generation.models import Output, Score

PLACES = 6
CUTS = ("source_cut", "summary_cut")


def means(judged: votes.Judged) -> dict[str, float | None]:
    given = [vote.answers for vote in judged.votes]
    return {field: fmean(one[field] for one in given) if given else None for field in FIELDS}


def _verdict_rows(campaign: Campaign, options: Options) -> Iterator[Row]:
    systems = campaign.system_names()
    rated = Output.objects.filter(candidates__candidate_set__tasks__campaign=campaign)
    cuts = {row.pop("candidates"): row for row in rated.values("candidates", *CUTS)}
    for task, judged in votes.by_task(QUESTIONNAIRE, campaign):
        source = task.source
        for one in sorted(judged, key=lambda one: systems[one.candidate.pk]):
            yield {
                "document": task.document.external_id,
                "candidate": one.candidate.pk,
                "system": systems[one.candidate.pk],
                "text": one.candidate.text,
                "votes": len(one.votes),
                **{field: mean and round(mean, PLACES) for field, mean in means(one).items()},
                "same_as": one.same_as,
                "source": source,
                "simulated": campaign.is_simulated,
                **{f"adjudicated_{field}": one.rulings.get(field) for field in FIELDS},
                **cuts[one.candidate.pk],
            }


def _summary_rows(campaign: Campaign, options: Options) -> Iterator[Row]:
    """Of every system and chat of the corpus, rated or not."""
    outputs = Output.objects.filter(system__corpus=campaign.corpus_id).order_by(
        "system", "document"
    )
    for output in outputs.select_related("system", "document").iterator():
        system, chat = output.system, output.document
        references = (
            joined(chat.translated_summary, []) if system.writes_hinglish else chat.references
        )
        yield {
            "id": chat.external_id,
            "system": system.name,
            "direction": system.direction,
            "summary": output.text,
            "reference": references[0] if references else "",
            "simulated": campaign.is_simulated,
            **{name: getattr(output, name) for name in CUTS},
            "references": references,
        }


def _score_rows(campaign: Campaign, options: Options) -> Iterator[Row]:
    fields = {
        "id": "output__document__external_id",
        "system": "output__system__name",
        "metric": "metric__name",
        "value": "value",
        "signature": "metric__signature",
        "text_cut": "text_cut",
    }
    scores = Score.objects.filter(metric__corpus=campaign.corpus_id).order_by("metric", "output")
    for row in scores.values_list(*fields.values()).iterator():
        yield dict(zip(fields, row, strict=True))


TABLES = {
    "votes": votes_table(QUESTIONNAIRE, with_systems=True),
    "verdicts": Table(
        columns={
            **{"document": str, "candidate": int, "system": str, "text": str, "votes": int},
            **dict.fromkeys(FIELDS, float),
            **{"same_as": int, "source": str, "simulated": bool},
            **{f"adjudicated_{field}": int for field in FIELDS},
            **dict.fromkeys(CUTS, bool),
        },
        rows=_verdict_rows,
    ),
    "summaries": Table(
        dict.fromkeys(("id", "system", "direction", "summary", "reference"), str)
        | dict.fromkeys(("simulated", *CUTS), bool)
        | {"references": [str]},
        _summary_rows,
    ),
    "scores": Table(
        {
            "id": str,
            "system": str,
            "metric": str,
            "value": float,
            "signature": str,
            "text_cut": bool,
        },
        _score_rows,
    ),
    "documents": documents.CHATS,
    "guidelines": guidelines.TABLE,
}
