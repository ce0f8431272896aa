"""The tables of each summary's mean ratings, of all summaries, and of the metrics' scores."""

from collections.abc import Iterator

from annotation.exports import documents
from annotation.exports.tables import Options, Row, Table
from annotation.models import Campaign
from annotation.questions import votes
from corpora.formats.references import joined
from generation.models import Output, Score

PLACES = 6
CUTS = ("source_cut", "summary_cut")


def _verdict_rows(campaign: Campaign, options: Options) -> Iterator[Row]:
    systems, questions = campaign.system_names(), campaign.questions
    rated = Output.objects.filter(candidates__candidate_set__tasks__campaign=campaign)
    cuts = {row.pop("candidates"): row for row in rated.values("candidates", *CUTS)}
    for task, judged in votes.by_task(campaign):
        source = task.source
        for one in sorted(judged, key=lambda one: systems[one.candidate.pk]):
            yield {
                "document": task.document.external_id,
                "candidate": one.candidate.pk,
                "system": systems[one.candidate.pk],
                "text": one.candidate.text,
                "votes": len(one.votes),
                **one.majorities,
                **{field: mean and round(mean, PLACES) for field, mean in one.means.items()},
                "same_as": one.same_as,
                "source": source,
                "simulated": campaign.is_simulated,
                **{f"adjudicated_{q.field}": one.rulings.get(q.field) for q in questions},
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


SUMMARIES = Table(
    dict.fromkeys(("id", "system", "direction", "summary", "reference"), str)
    | dict.fromkeys(("simulated", *CUTS), bool)
    | {"references": [str]},
    _summary_rows,
)
SCORES = Table(
    {"id": str, "system": str, "metric": str, "value": float, "signature": str, "text_cut": bool},
    _score_rows,
)


def tables(campaign: Campaign) -> dict[str, Table]:
    columns = {
        **{"document": str, "candidate": int, "system": str, "text": str, "votes": int},
        **{q.field: bool if q.is_yes_or_no else float for q in campaign.questions},
        **{"same_as": int, "source": str, "simulated": bool},
        **{f"adjudicated_{q.field}": q.value_type for q in campaign.questions},
        **dict.fromkeys(CUTS, bool),
    }
    return {
        "verdicts": Table(columns, _verdict_rows),
        "summaries": SUMMARIES,
        "scores": SCORES,
        "documents": documents.CHATS,
    }
