"""Small rating campaigns. All the text is model-written."""

import json

from annotation import kinds
from annotation.accounts import members
from annotation.kinds.rating.questions import FIELDS
from annotation.kinds.systems import setup
from annotation.models import Assignment
from annotation.setup import campaigns
from corpora.chats import import_chats
from corpora.formats.outputs import OutputRecord
from corpora.models import Corpus
from corpora.staging import at_once
from generation.models import Candidate
from generation.systems.importing import import_summaries
from generation.systems.importing_scores import match_scores
from tests.support.study import claim, submit
from tests.support.translation import CHAT, chat

TEXTS = {"good": "The guest is coming at 5.", "fair": "A guest is coming.", "poor": "Nobody is."}
USUAL = {"good": 5, "fair": 3, "poor": 1}


def corpus_of(chats=1, *, slug="chats", dialogue=CHAT, **more):
    import_chats(slug, [chat(number, dialogue, **more) for number in range(chats)])
    return Corpus.objects.get(slug=slug)


def add_systems(corpus, texts=TEXTS, *, ids=None, direction=""):
    ids = ids or corpus.documents.values_list("external_id", flat=True)
    records = [
        OutputRecord("line 1", str(id), system, text, [])
        for id in ids
        for system, text in texts.items()
    ]
    return import_summaries(corpus, records, file_name="test.csv", direction=direction)


def campaign_of(
    chats=1, *, texts=TEXTS, overlap=3, slug="pilot", dialogue=CHAT, kind="rating", **choices
):
    corpus = corpus_of(chats, slug=slug, dialogue=dialogue)
    add_systems(corpus, texts)
    campaign = campaigns.create(slug, kind=kind, corpus=corpus, overlap=overlap)
    setup.change(campaign, **choices)
    campaign.refresh_from_db()
    return campaign


def system_names(candidate_ids):
    """They may be the candidates' own ids, or those that an annotator was shown."""
    shown = {alias: pk for one in Assignment.objects.all() for pk, alias in one.shown_ids.items()}
    given = {shown.get(one, one): one for one in candidate_ids}
    names = Candidate.objects.filter(pk__in=given).values_list("pk", "output__system__name")
    return {given[pk]: name for pk, name in names}


def ratings(candidate_ids, by_system=USUAL):
    answers = [
        {"candidate": pk} | dict.fromkeys(FIELDS, by_system[system])
        for pk, system in system_names(candidate_ids).items()
    ]
    return {"answers": answers}


def rate(assignment, by_system=USUAL, revision=None):
    assignment = Assignment.objects.get(pk=assignment.pk)  # as a new request would
    return submit(assignment, ratings(assignment.shown_order, by_system), revision=revision)


def rate_everything(campaign, name, by_system=USUAL):
    member = members.add(campaign, name)
    while isinstance(assignment := claim(member), Assignment):
        rate(assignment, by_system)
    member.refresh_from_db()
    return member


def exported(campaign, table, *columns):
    lines = kinds.of(campaign).tables(campaign)[table].lines(campaign, "jsonl", pseudonyms=False)
    rows = map(json.loads, lines)
    return [tuple(row[column] for column in columns) for row in rows]


def import_scores(corpus, records):
    with at_once(corpus.slug) as staging:
        scores = match_scores(staging.target, records)
        scores.stage(staging)
        scores.publish(staging)
