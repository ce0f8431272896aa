"""The tables of all summaries, and of the metrics' scores."""

from collections.abc import Iterator

from annotation.exports.tables import Options, Row, Table
from annotation.exports.votes import CUTS
from annotation.models import Campaign
from annotation.models.work import LONG_TEXTS
from corpora.formats.references import joined
from generation.models import Output, Score


def _summary_rows(campaign: Campaign, options: Options) -> Iterator[Row]:
    """Of every system and document of the corpus, rated or not, unless it is withdrawn."""
    outputs = Output.objects.filter(system__corpus=campaign.corpus_id).order_by(
        "system", "document"
    )
    outputs = outputs.exclude(document__in=campaign.withdrawn)
    for output in outputs.select_related("system", "document").defer(*LONG_TEXTS).iterator():
        system, document = output.system, output.document
        references = (
            joined(document.translated_summary, [])
            if system.writes_hinglish
            else document.references
        )
        yield {
            "id": document.external_id,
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
    scores = Score.of(campaign.corpus_id).order_by("metric", "output")
    scores = scores.exclude(output__document__in=campaign.withdrawn)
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
