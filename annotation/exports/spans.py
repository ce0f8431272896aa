"""The table with a row for each span that counts."""

from collections.abc import Iterator

from annotation.exports.tables import Options, Row, Table
from annotation.models import Campaign
from annotation.questions import votes
from annotation.questions.types import Spans
from annotation.stats import spans


def _rows(campaign: Campaign, options: Options) -> Iterator[Row]:
    names, systems = options.names(campaign), campaign.system_names()
    fields = [one.field for one in campaign.questions if isinstance(one, Spans)]
    for task, judged in votes.by_task(campaign):
        for one in judged:
            text, pk = one.candidate.text, one.candidate.pk
            bounds = spans.word_bounds(text)
            marked = ((v, f, span) for v in one.votes for f in fields for span in v.answers[f])
            for vote, field, span in marked:
                start, end = span["start"], span["end"]
                word_start, word_end = spans.in_words(bounds, start, end)
                yield {
                    "document": task.document.external_id,
                    "system": systems.get(pk, ""),
                    "annotator": names[vote.member_id],
                    **{"question": field, "start": start, "end": end, "label": span["label"]},
                    **{"text": text[start:end], "candidate": pk},
                    **{"word_start": word_start, "word_end": word_end},
                    "simulated": campaign.is_simulated,
                }


TABLE = Table(
    dict.fromkeys(("document", "system", "annotator", "question"), str)
    | {"start": int, "end": int, "label": str, "text": str, "candidate": int}
    | {"word_start": int, "word_end": int, "simulated": bool},
    _rows,
)
