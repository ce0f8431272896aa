"""Judgments and ratings move into the one store of answers, and campaigns get their questions."""

from itertools import product

import pytest
from django.core.management import call_command
from django.db import connection
from django.db.migrations.exceptions import IrreversibleError
from django.db.migrations.executor import MigrationExecutor
from django.db.models import ProtectedError
from django.utils import timezone

from annotation import kinds
from annotation.models import Answer, Campaign
from generation.models import Candidate
from tests.support.databases import connected_to

pytestmark = pytest.mark.slow
BEFORE = ("annotation", "0013_plain_names")
JUDGMENTS = [
    dict(zip(("content", "truthful", "grammatical"), values, strict=True))
    for values in product((True, False), repeat=3)
]
RATINGS = [
    {"coherence": 1, "consistency": 2, "fluency": 3, "relevance": 4},
    {"coherence": 5, "consistency": 1, "fluency": 1, "relevance": 2},
    {"coherence": 3, "consistency": 5, "fluency": 4, "relevance": 1},
    {"coherence": 2, "consistency": 4, "fluency": 5, "relevance": 5},
]


@pytest.fixture(params=["sqlite", "postgresql"])
def old_apps(request, tmp_path):
    url = f"sqlite:///{tmp_path}/old.sqlite3"
    if request.param == "postgresql":
        url = request.getfixturevalue("postgresql")
        with connection.cursor() as cursor:
            cursor.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    with connected_to(url):
        yield MigrationExecutor(connection).migrate([BEFORE]).apps


def store_the_old_way(apps, kind, model, rows):
    """Two candidates, and as many revisions as the rows need. Returns what it stored."""

    def make(label, **fields):
        return apps.get_model(label).objects.create(**fields)

    corpus = make("corpora.Corpus", slug=kind)
    campaign = make(
        "annotation.Campaign", slug=kind, kind=kind, corpus=corpus, overlap=1, lease_minutes=10
    )
    document = make("corpora.Document", corpus=corpus, external_id="1", is_chat=False)
    one_set = make("generation.CandidateSet", document=document)
    pair = [make("generation.Candidate", candidate_set=one_set, position=at) for at in (0, 1)]
    person = make("annotation.Person", username=kind)
    assignment = make(
        "annotation.Assignment",
        task=make("annotation.Task", campaign=campaign, document=document, candidate_set=one_set),
        member=make("annotation.Member", campaign=campaign, person=person),
        state="expired",
        shown_order=[],
        claimed_at=timezone.now(),
    )
    stored = {}
    for number, start in enumerate(range(0, len(rows), 2), start=1):
        revision = make("annotation.Revision", assignment=assignment, number=number)
        for candidate, values in zip(pair, rows[start:], strict=False):
            make(model, revision=revision, candidate=candidate, **values)
            stored[revision.pk, candidate.pk] = values
    return stored


def typed(rows):
    """Python takes True for 1, and the exports do not."""
    return {key: {name: repr(value) for name, value in own.items()} for key, own in rows.items()}


def test_every_revision_keeps_its_answers_and_they_stay_protected(old_apps):
    stored = store_the_old_way(old_apps, "admissibility", "annotation.Judgment", JUDGMENTS)
    stored |= store_the_old_way(old_apps, "rating", "annotation.Rating", RATINGS)
    store_the_old_way(old_apps, "translation", None, [])
    call_command("migrate", verbosity=0)

    moved = {(one.revision_id, one.candidate_id): one.values for one in Answer.objects.all()}
    assert (len(moved), typed(moved)) == (12, typed(stored))
    for campaign in Campaign.objects.all():
        assert campaign.questions == kinds.of(campaign).default_questions
    with pytest.raises(ProtectedError):
        Candidate.objects.filter(answers__isnull=False).delete()
    with pytest.raises(IrreversibleError):
        call_command("migrate", *BEFORE, verbosity=0)
    assert Answer.objects.count() == 12
