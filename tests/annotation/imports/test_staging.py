"""A large import is stored in many transactions, and is still all or nothing. Model-written."""

import json
import re
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import timedelta
from uuid import UUID

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError, connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotation import kinds
from annotation.accounts import members
from annotation.accounts.erasure import erasing
from annotation.corrections import withdrawing
from annotation.engine import Wait
from annotation.engine.reseating import RESIZING
from annotation.imports import documents, running, storing, uploads, votes
from annotation.kinds.systems import imports as of_systems
from annotation.models import Assignment, Campaign, Member, Upload
from annotation.monitoring.progress import progress
from annotation.setup import campaigns, from_upload
from corpora import batches
from corpora.errors import Refusal
from corpora.models import Corpus, Utterance
from generation.models import Job, Run
from generation.queue import jobs
from panch.management import lookups
from tests.support import preference
from tests.support.people import client_of, lead_of
from tests.support.preference import file_of
from tests.support.study import answer, at_once, campaign_of, claim, counted, pass_minutes
from tests.support.translation import campaign_of_chats

TEXTS = ("Short.", "Rather longer.")


def jsonl(rows):
    return file_of("\n".join(map(json.dumps, rows)), "file.jsonl")


def votes_file(voters=("kim", "lee"), tasks=3):
    yes = dict.fromkeys(("content", "truthful", "grammatical"), True)
    return jsonl(
        {"document": str(task), "text": text, "annotator": voter, **yes}
        for voter in voters
        for task in range(tasks)
        for text in TEXTS
    )


def preferences_file():
    sides = {"a": "good", "b": "new", "text_a": "It opened.", "text_b": "It shut.", "winner": "a"}
    return jsonl(
        {"document": f"p{n}", "source": f"Story {n}.", "annotator": voter, **sides}
        for n in range(3)
        for voter in ("kim", "lee")
    )


def chats_file(translation):
    given = {"translation": f"A: {translation}"} if translation else {}
    return jsonl({"id": f"c{n}", "dialogue": f"A: Hi {n}", **given} for n in range(9))


def of_votes():
    campaign = campaign_of(3, overlap=2)
    running.run(votes.into_campaign(campaign), votes_file(["kim"], tasks=1))
    return campaign, votes.into_campaign(campaign), votes_file


def of_sources():
    rows = [{"id": f"n{n}", "source": f"Story {n}.", "candidates": TEXTS} for n in range(9)]
    rows.append({"id": "0", "source": "Source 0.", "summary": "A reference."})
    return campaign_of(1), documents.into_corpus("pilot"), lambda: jsonl(rows)


def of_a_new_campaign():
    campaign = campaign_of(1)
    rows = [{"id": f"n{n}", "source": f"Story {n}.", "candidates": TEXTS} for n in range(9)]
    plan = from_upload.Plan(KEY, "Second", "admissibility")
    return (
        campaign,
        documents.into_new_campaign(plan, by=lead_of(campaign).person),
        lambda: jsonl(rows),
    )


def of_chats():
    campaign = campaign_of_chats()
    stored = campaign.corpus.documents.first()
    hinglish = "\n".join(f"{turn.speaker}: haan ji" for turn in stored.utterances.all())
    rows = [{"id": f"c{n}", "dialogue": f"A: Hi {n}\nB: Hello"} for n in range(9)]
    rows.append({"id": stored.external_id, "dialogue": stored.source, "translation": hinglish})
    return campaign, documents.into_corpus(campaign.corpus.slug), lambda: jsonl(rows)


def of_summaries():
    campaign = preference.campaign_of(9)
    rows = [{"id": f"n{n}", "system": s, "summary": f"By {s}."} for n in range(9) for s in "xy"]
    return campaign, of_systems.summaries(campaign.corpus), lambda: jsonl(rows)


def of_scores():
    campaign = preference.campaign_of(9)
    rows = [
        {"id": f"n{n}", "system": system, "mine": n, "yours": -n}
        for n in range(9)
        for system in preference.TEXTS
    ]
    running.run(of_systems.scores(campaign.corpus), jsonl(rows[:1]))
    return campaign, of_systems.scores(campaign.corpus), lambda: jsonl(rows)


def of_preferences():
    campaign = preference.campaign_of(1)
    return campaign, votes.into_campaign(campaign), preferences_file


def of_a_new_study():
    campaign = campaign_of(1)
    plan, by = from_upload.Plan(KEY, "Second", "preference"), lead_of(campaign).person
    importer = kinds.named("preference").study_importer(preferences_file(), plan, by=by)
    return campaign, importer, preferences_file


KEY = UUID(int=1)
every_import = pytest.mark.parametrize(
    "case",
    [
        *(of_votes, of_sources, of_a_new_campaign, of_chats),
        *(of_summaries, of_scores, of_preferences, of_a_new_study),
    ],
)


class Killed(BaseException):
    pass


@pytest.fixture
def after_each_batch(monkeypatch):
    """Makes every import a large one. Its argument is called with the number of batches so far."""
    short_transaction, hooks, done = batches.short_transaction, [], []

    @contextmanager
    def watched(*arguments):
        with short_transaction(*arguments):
            yield
        if hooks and not connection.in_atomic_block:
            done.append(hook := hooks.pop())
            hook(len(done))
            hooks.append(hook)

    def watch(hook=None):
        monkeypatch.setattr(batches, "ROWS", 10)
        monkeypatch.setattr(batches, "short_transaction", watched)
        hooks[:], done[:] = filter(None, [hook]), []
        return done

    return watch


def row_counts():
    return {m: m._base_manager.count() for m in apps.get_models() if m is not Job}


def as_read(campaign, lead):
    """Its exports, and the text of the pages that count or list what imports bring."""
    campaign = Campaign.objects.get(pk=campaign.pk)
    tables = kinds.of(campaign).tables(campaign)
    read = {
        name: preference.export(campaign, name) for name in tables if hasattr(tables[name], "rows")
    }
    own = (
        "",
        "annotators/",
        "people/",
        "documents/",
        "results/",
        "systems/",
        "sets/",
        "guidelines/",
    )
    for path in ("/", *(f"/campaigns/{campaign.slug}/{page}" for page in own)):
        page = lead.get(path).content.decode()
        read[path] = re.sub(r"<[^>]*>|\d+\sseconds? ago|\bnow\b", "", page).split()
    return read | {"progress": progress(campaign), "corpora": list(Corpus.objects.values())}


@every_import
def test_a_preview_only_reads_and_says_what_the_import_then_does(case, sqlite):
    _, importer, file = case()
    with CaptureQueriesContext(connection) as queries:
        preview = running.run(importer, file(), preview=True)
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}
    assert (preview.error, preview.problems) == ("", [])
    assert preview == running.run(importer, file())


@pytest.mark.slow
@every_import
def test_no_reader_sees_a_part(case, database, after_each_batch):
    campaign, importer, file = case()
    lead = client_of(lead_of(campaign).person)
    before, seen = as_read(campaign, lead), []

    def read(_):
        if Corpus.with_staging.filter(is_staging=True).exists():
            seen.append(as_read(campaign, lead))

    after_each_batch(read)
    preview = running.run(importer, file(), preview=True)
    assert running.run(importer, file()) == preview
    assert len(seen) > 1
    for one in seen:
        assert one == before
    assert as_read(campaign, lead) != before
    assert not Corpus.with_staging.filter(is_staging=True).exists()


@pytest.mark.parametrize("case", [of_votes, of_sources, of_preferences])
def test_a_full_disk_at_any_batch_leaves_nothing(case, database, after_each_batch):
    _, importer, file = case()
    before, failures = row_counts(), 0

    def fill(batch):
        if batch > failures:
            raise OperationalError("database or disk is full")

    while True:
        after_each_batch(fill)
        try:
            report = running.run(importer, file())
            break
        except OperationalError:
            failures += 1
        assert row_counts() == before
    assert failures > 2
    assert not report.error


@every_import
@pytest.mark.parametrize("cleared_by", ["a worker", "the next import"])
def test_what_a_killed_import_left_is_cleared(
    case, cleared_by, database, after_each_batch, monkeypatch
):
    _, importer, file = case()
    before, preview = row_counts(), running.run(importer, file(), preview=True)
    after_each_batch()
    with monkeypatch.context() as dying, suppress(Killed):
        dying.setattr(storing, "_clear_now", lambda job: None)
        running.run(importer, file(), when_stored=lambda report: die())
    assert row_counts() != before
    Job.objects.update(lease_ends_at=timezone.now() - timedelta(seconds=1))
    if cleared_by == "a worker":
        jobs.sweep()
        jobs.run(Job.objects.get(task=storing.JOB.name).pk, storing.clear, worker="a worker")
        assert row_counts() == before
    assert running.run(importer, file()) == preview
    assert not Corpus.with_staging.filter(is_staging=True).exists()


def die():
    raise Killed


def test_an_annotator_works_on_and_no_task_gets_too_many(database, after_each_batch):
    campaign = campaign_of(3, overlap=2)
    asha, outcomes = members.add(campaign, "asha"), []

    def work(batch):
        if batch > 3:  # the voters, and both answers to the last task, are staged
            outcomes.append(outcome := claim(asha))
            if isinstance(outcome, Assignment):
                answer(outcome)

    after_each_batch(work)
    report = running.run(votes.into_campaign(campaign), votes_file())
    assert counted(campaign) == {"0": ["asha", "kim"], "1": ["asha", "kim"], "2": ["kim", "lee"]}
    assert report.summary.startswith("Judged sets: 4 counted; 2 kept and not counted")
    assert outcomes[-1] == Wait("preparing", 2)
    assert [one.answered_count for one in campaign.members.order_by("pk")] == [2, 3, 3]


def test_a_late_answer_gets_the_seat_of_an_import_that_fails(database, after_each_batch):
    campaign = campaign_of(3, overlap=1)
    late = claim(members.add(campaign, "asha"))
    pass_minutes(24 * 60)

    def fail(batch):
        if batch == 4:  # the voter and all three answers are staged
            assert not answer(late).has_seat
            die()

    after_each_batch(fail)
    with suppress(Killed):
        running.run(votes.into_campaign(campaign), votes_file(["kim"]))
    assert counted(campaign) == {"0": ["asha"], "1": [], "2": []}
    assert isinstance(claim(members.add(campaign, "ravi")), Assignment)


def test_a_change_that_comes_between_is_followed(database, after_each_batch):
    campaign, importer, file = of_votes()

    def change(batch):
        if batch == 2:
            campaigns.set_overlap(Campaign.objects.get(), 3)
            Member.objects.filter(outside_id="kim").update(status=Member.Status.EXCLUDED)

    after_each_batch(change)
    assert "3 counted; 2 kept and not counted" in running.run(importer, file()).summary
    assert counted(campaign) == {"0": ["kim", "lee"], "1": ["lee"], "2": ["lee"]}
    assert campaign.seats.count() == 9


def test_a_staged_answer_gets_the_seat_of_someone_excluded_meanwhile(database, after_each_batch):
    campaign = campaign_of(3, overlap=1)
    answer(claim(asha := members.add(campaign, "asha")))

    def exclude(batch):
        if batch == 2:  # kim's answer to asha's task is staged
            members.remove(asha, keep_votes=False)

    after_each_batch(exclude)
    report = running.run(votes.into_campaign(campaign), votes_file(["kim"]))
    assert counted(campaign) == {name: ["kim"] for name in "012"}
    assert report.summary.startswith("Judged sets: 3 counted.")


def test_a_staged_answer_gets_a_seat_that_a_change_of_n_adds_later(database, after_each_batch):
    campaign = campaign_of(3, overlap=1)
    Campaign.objects.update(overlap=2, coming_overlap=2)
    [job] = RESIZING.job.enqueue(campaign.pk, send=False)

    def resize(batch):
        if batch == 7:  # the voters and all six answers are staged
            jobs.run(job.pk, RESIZING.work, worker="a worker")

    after_each_batch(resize)
    report = running.run(votes.into_campaign(campaign), votes_file())
    assert counted(campaign) == {name: ["kim", "lee"] for name in "012"}
    assert report.summary.startswith("Judged sets: 6 counted.")


def test_a_source_withdrawn_and_restored_meanwhile_keeps_its_votes(database, after_each_batch):
    campaign = campaign_of(3, overlap=1)
    document = campaign.corpus.documents.get(external_id="0")

    def change(batch):
        if batch == 2:
            withdrawing.withdraw(Campaign.objects.get(), document, answers=0, by=None)
            withdrawing.restore(Campaign.objects.get(), document, by=None)

    after_each_batch(change)
    report = running.run(votes.into_campaign(campaign), votes_file(["kim"]))
    assert counted(campaign) == {name: ["kim"] for name in "012"}
    assert report.summary.startswith("Judged sets: 3 counted.")


def test_a_translation_stored_while_another_is_matched_stays(sqlite, after_each_batch):
    importer, between = documents.into_corpus("chats"), [chats_file("pehla")]
    running.run(importer, chats_file(""))

    def match(file, records):
        found = importer.match(file, records)
        if between:
            running.run(importer, between.pop())
        return found

    after_each_batch()
    report = running.run(replace(importer, match=match), chats_file("doosra"))
    assert set(Utterance.objects.values_list("translation", flat=True)) == {"pehla"}
    assert len(report.problems) == 9


def test_translations_of_stored_chats_are_written_in_batches(sqlite, after_each_batch):
    importer = documents.into_corpus("chats")
    running.run(importer, chats_file(""))
    done = after_each_batch(lambda _: None)
    running.run(importer, chats_file("pehla"))
    assert len(done) == 2  # nine chats that weigh two rows each, in batches of ten rows


def test_a_staged_voter_or_run_cannot_be_looked_up(sqlite, after_each_batch):
    _, importer, file = of_votes()
    found = []
    after_each_batch(lambda _: found.extend(erasing.known_as("lee")))
    running.run(importer, file())
    assert (found, len(erasing.known_as("lee"))) == ([], 1)

    def look(_):
        for run in Run.objects.filter(corpus__is_staging=True):
            found.append(run)
            with pytest.raises(Refusal):
                lookups.run(run.pk)

    after_each_batch(look)
    rows = [{"id": f"n{n}", "source": f"Story {n}.", "candidates": TEXTS} for n in range(3)]
    running.run(documents.into_corpus("pilot"), jsonl(rows))
    assert found


def test_a_discarded_upload_stages_no_more(sqlite, after_each_batch):
    campaign = campaign_of(3, overlap=2)
    by, before, staged = lead_of(campaign).person, row_counts(), []
    files = {uploads.MAIN: SimpleUploadedFile("votes.jsonl", votes_file().data)}
    upload = uploads.receive(files, by=by, campaign=campaign, holds="votes")

    def discard(batch):
        staged.append(Assignment.with_staged.count())
        if batch == 3:  # two voters and one answer are staged
            uploads.discard(Upload.objects.get())

    after_each_batch(discard)
    uploads.confirm(upload)
    assert max(staged) == 1
    assert row_counts() == before


def test_a_campaign_that_closes_meanwhile_takes_nothing(sqlite, after_each_batch):
    _campaign, importer, file = of_votes()
    before = row_counts()
    after_each_batch(lambda _: Campaign.objects.update(state=Campaign.State.CLOSED))
    assert "the campaign is closed" in running.run(importer, file()).error
    assert row_counts() == before


@pytest.mark.parametrize("case", [of_votes, of_sources])
def test_two_imports_of_one_file_at_once_store_it_once(case, database, after_each_batch):
    campaign, _, file = case()
    after_each_batch()

    def run():
        own = Campaign.objects.get(pk=campaign.pk)
        importer = votes.into_campaign(own) if case is of_votes else documents.into_corpus("pilot")
        return running.run(importer, file())

    reports = at_once(run, run)
    assert [report.error for report in reports] == ["", ""]
    stored = Assignment.objects.count(), campaign.tasks.count()
    assert stored == ((6, 3) if case is of_votes else (0, 10))
