"""Small preference campaigns. All the text is model-written."""

import csv
import io
from pathlib import Path

from annotation import kinds
from annotation.accounts import members
from annotation.imports import running, votes
from annotation.kinds.systems import setup
from annotation.models import Assignment
from annotation.setup import campaigns
from corpora.formats.files import InputFile
from corpora.formats.sources import SourceRecord
from corpora.formats.system_summaries import SystemSummary
from generation.importing import import_records
from tests.support.rating import system_names
from tests.support.study import claim, submit

ARTICLE = "The zoo reopened on Friday. Repairs took a year.\n\nTickets cost less until May."
TEXTS = {
    "good": "The zoo reopened on Friday after a year of repairs.",
    "fair": "The zoo has reopened.",
    "poor": "Tickets cost more.",
}
BEST_FIRST = ("good", "fair", "poor")


def corpus_of(articles=1, texts=TEXTS, slug="news"):
    outputs = [SystemSummary(text, system) for system, text in texts.items()]
    records = [
        SourceRecord("line 1", f"n{n}", True, f"{ARTICLE} Story {n}.", "", [], outputs=outputs)
        for n in range(articles)
    ]
    return import_records(slug, records, file_name="test.csv").corpus


def campaign_of(articles=1, *, texts=TEXTS, slug="pilot", overlap=3, lineup=None, **options):
    corpus = corpus_of(articles, texts, slug)
    campaign = campaigns.create(slug, kind="preference", corpus=corpus, overlap=overlap, **options)
    setup.change(campaign, **lineup or {})
    campaign.refresh_from_db()
    return campaign


def shown(assignment):
    """The systems' names, from left to right."""
    names = system_names(assignment.shown_order)
    return [names[pk] for pk in assignment.shown_order]


def choose(assignment, ranking=BEST_FIRST, revision=None, **more):
    """Prefer the system that `ranking` has first. With no ranking, it is a tie."""
    assignment = Assignment.objects.get(pk=assignment.pk)  # as a new request would
    ids = dict(zip(shown(assignment), assignment.shown_order, strict=True))
    best = next((ids[name] for name in ranking if name in ids), None)
    choices = {one.field: best for one in assignment.member.campaign.criteria}
    return submit(assignment, {"choices": choices, **more}, revision=revision)


def choose_everything(campaign, name, ranking=BEST_FIRST, **more):
    member = members.add(campaign, name)
    while isinstance(assignment := claim(member), Assignment):
        choose(assignment, ranking, **more)
    member.refresh_from_db()
    return member


def export(campaign, table, format="csv", **options):
    return "".join(kinds.of(campaign).tables(campaign)[table].lines(campaign, format, **options))


def rows(campaign, table):
    return list(csv.DictReader(io.StringIO(export(campaign, table, pseudonyms=False))))


def file_of(text, name="votes.csv", **options):
    return InputFile(Path(name), data=text.encode(), **options)


def imported(campaign, text, name="votes.csv"):
    campaign.refresh_from_db()
    return running.run(votes.into_campaign(campaign), file_of(text, name))
