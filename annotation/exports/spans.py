"""The table with a row for each span that counts."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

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
            pk = one.candidate.pk
            about = {
                **{"document": task.document.external_id, "system": systems.get(pk, "")},
                **{"candidate": pk, "text": one.candidate.text, "simulated": campaign.is_simulated},
            }
            for vote in one.votes:
                whole = {**vote.answers, **about, "annotator": names[vote.member_id]}
                yield from rows_of(whole, fields)


def rows_of(vote: Mapping[str, Any], fields: Sequence[str]) -> Iterator[Row]:
    """The spans of one row of `votes-with-spans`."""
    marked = [(field, span) for field in fields for span in vote[field]]
    bounds = spans.word_bounds(vote["text"]) if marked else []
    for field, span in marked:
        start, end = span["start"], span["end"]
        word_start, word_end = spans.in_words(bounds, start, end)
        yield {
            **{name: vote[name] for name in ("document", "system", "annotator")},
            **{"question": field, "start": start, "end": end, "label": span["label"]},
            **{"text": vote["text"][start:end], "candidate": vote["candidate"]},
            **{"word_start": word_start, "word_end": word_end},
            "simulated": vote["simulated"],
        }


TABLE = Table(
    dict.fromkeys(("document", "system", "annotator", "question"), str)
    | {"start": int, "end": int, "label": str, "text": str, "candidate": int}
    | {"word_start": int, "word_end": int, "simulated": bool},
    _rows,
)
