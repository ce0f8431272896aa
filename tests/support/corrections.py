"""Correct and withdraw sources as a lead would who has just read their page."""

import json

from annotation import kinds
from annotation.corrections import correcting, history, withdrawing
from annotation.models import Campaign


def document(campaign, id="0"):
    return campaign.corpus.documents.get(external_id=id)


def correct(campaign, source, choice=None, *, id="0", summary=None, **more):
    own = document(campaign, id)
    standing = history.of(campaign, own)
    seen = {"based_on": standing.version, "answers": standing.impact.answers, "by": None} | more
    return correcting.correct(campaign, own, source, summary, choice=choice, **seen)


def withdraw(campaign, id="0"):
    own = document(campaign, id)
    answers = history.of(campaign, own).impact.answers
    return withdrawing.withdraw(campaign, own, answers=answers, by=None)


def restore(campaign, id="0"):
    return withdrawing.restore(campaign, document(campaign, id), by=None)


def exported(campaign, table, *columns):
    campaign = Campaign.objects.get(pk=campaign.pk)
    lines = kinds.of(campaign).tables(campaign)[table].lines(campaign, "jsonl", pseudonyms=False)
    rows = list(map(json.loads, lines))
    return (
        sorted({tuple(row[name] for name in columns) for row in rows}, key=str) if columns else rows
    )


def every_export(campaign):
    campaign = Campaign.objects.get(pk=campaign.pk)
    tables = kinds.of(campaign).tables(campaign).items()
    return {name: exported(campaign, name) for name, table in tables if "jsonl" in table.formats}
