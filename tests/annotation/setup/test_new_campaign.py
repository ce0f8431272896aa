from datetime import timedelta
from functools import partial

import pytest
from django.test import Client
from django.utils import timezone

from annotation.imports import uploads
from annotation.models import Campaign, Person, Upload, UploadFile
from corpora.models import Corpus
from generation.models import Job
from tests.support import study, translation
from tests.support.uploads import (
    CHATS,
    CHOICES,
    GENERATED,
    SENTENCES,
    TRANSLATED,
    WITH_CANDIDATES,
    creator,
    draft,
    offering,
    send,
)


@pytest.fixture
def lead(sqlite):
    return creator()


def previewed(client, data, name="news.csv"):
    return client.get(send(client, data, name).url)


def test_the_preview_names_columns_first_rows_and_problem_rows_and_stores_nothing(lead):
    page = previewed(lead, "ID,Text,Notes\n1,<b>Zoo</b> opens,x\n2,,x\n1,Other,x\n")
    preview = page.context["report"]
    assert preview.columns == {"ID": "id", "Text": "source", "Notes": ""}
    assert [str(problem) for problem in preview.problems] == [
        "line 3: the source is empty",
        "line 4: the id '1' has another text at line 2",
    ]
    assert "&lt;b&gt;Zoo&lt;/b&gt; opens" in page.text
    assert "The source is empty" in page.text
    assert not Corpus.objects.exists()


def test_a_file_of_sentences_becomes_a_draft_with_its_generation_queued(lead):
    campaign = draft(lead, SENTENCES, **GENERATED)
    assert (campaign.title, campaign.state, campaign.overlap) == ("Pilot", "draft", 3)
    assert [(m.name, m.role) for m in campaign.members.all()] == [("lead", "lead")]
    assert (campaign.run.model, campaign.run.lengths) == ("starter", [7, 8, 9])
    assert campaign.run.sets.filter(job__state="queued").count() == 2
    assert not UploadFile.objects.exists()


def test_a_files_own_candidates_are_tasks_at_once(lead):
    assert draft(lead, lengths="hidden, and ignored").seats.count() == 3
    assert not Job.objects.filter(state__in=Job.ACTIVE).exists()


def test_a_file_of_chats_becomes_translation_tasks(lead):
    address = send(lead, CHATS).url
    assert list(lead.post(address, CHOICES).context["form"].errors) == ["kind"]
    campaign = draft(lead, CHATS, **TRANSLATED)
    translation.work()
    assert campaign.tasks.get().translation_source.boxes[0]["text"] == "Coming at 5?"


def test_only_the_sites_models_can_be_chosen(lead, tmp_path):
    (models := tmp_path / "models").mkdir()
    (trained := tmp_path / "trained").mkdir()
    (trained / "config.json").touch()
    with offering(models, mine=trained):
        address = send(lead, SENTENCES).url
        for typed in (str(trained), "folder:../trained", "FacebookAI/roberta-base", "own"):
            reply = lead.post(address, CHOICES | GENERATED | {"generator": typed})
            assert list(reply.context["form"].errors) == ["generator"]
        campaign = draft(lead, SENTENCES, generator="folder:mine", lengths="7")
    assert campaign.run.model == str(models / "mine")


def test_bad_choices_are_named_and_nothing_typed_is_lost(lead):
    bad = {"title": "My pilot", "lengths": "9-7", "overlap": 101}
    reply = lead.post(send(lead, SENTENCES).url, CHOICES | GENERATED | bad)
    assert reply.status_code == 400
    assert sorted(reply.context["form"].errors) == ["lengths", "overlap"]
    assert 'value="My pilot"' in reply.text


def test_a_double_click_creates_one_campaign(database):
    clients = [creator(), creator()]
    address = send(clients[0], WITH_CANDIDATES).url
    replies = study.at_once(*(partial(client.post, address, CHOICES) for client in clients))
    # The slower click may be shown the import under way, on a page that then leads on.
    assert {reply.url for reply in replies} - {address} == {"/campaigns/pilot/"}
    for again in (clients[0].get(address), clients[0].post(address, CHOICES)):
        assert again.url == "/campaigns/pilot/"
    assert (Campaign.objects.count(), Corpus.objects.count()) == (1, 1)


def test_leads_who_choose_one_title_at_once_share_nothing(database):
    study.corpus_of([study.record(1)], slug="pilot")
    made = study.at_once(
        partial(draft, creator("one")),
        partial(draft, creator("two"), WITH_CANDIDATES.replace("zoo", "pool")),
    )
    assert {campaign.slug for campaign in made} == {"pilot-2", "pilot-3"}
    sources = [campaign.corpus.documents.get().source for campaign in made]
    assert sources == ["The zoo reopened.", "The pool reopened."]


def test_an_upload_is_its_owners_alone(lead):
    address, other = send(lead, WITH_CANDIDATES).url, creator("other")
    assert other.get(address).url == other.post(address, CHOICES).url == "/new-campaign/"
    assert not Campaign.objects.exists()
    lead.post(address, CHOICES)
    assert other.get(address).url == "/new-campaign/"
    Person.objects.filter(username="other").update(may_create_campaigns=False)
    assert send(other, SENTENCES).status_code == other.get(address).status_code == 403
    assert send(Client(), SENTENCES).url.startswith("/sign-in/")


def test_a_wrong_file_is_refused_with_its_cause(lead):
    for name, data, cause in [
        ("book.xlsx", b"PK\x03\x04", "not a whole xlsx workbook"),
        ("book.xls", b"old", "save it as xlsx"),
        (
            "book.csv",
            b"PK\x03\x04\x14\x00\x00\x00\x08\x00\x81\x8d" * 9,
            "encoding",
        ),
        ("news.csv", "a,b\n1,2\n", "no source or dialogue column"),
        ("news.json", '[{"source": ', "not valid JSON"),
        ("news.txt", " \n", "no usable rows"),
    ]:
        reply = lead.post(send(lead, data, name).url, CHOICES | GENERATED)
        assert cause in reply.context["error"]
        assert "Create the campaign" not in reply.text
    assert not Corpus.objects.exists()


def test_a_missing_empty_or_oversized_file_is_not_kept(lead, monkeypatch):
    monkeypatch.setattr(uploads, "MAX_BYTES", 2**20)
    assert "choose a file" in lead.post("/new-campaign/").text
    assert "news.csv is empty" in send(lead, "").text
    assert "over the limit of 1 MiB" in send(lead, b"a" * (uploads.MAX_BYTES + 1)).text
    assert not Upload.objects.exists()


def test_files_as_excel_saves_them_preview_like_a_clean_one(lead):
    clean = "id,source\n007,The café’s owner said “no”.\n"
    for name, data in [
        ("news.csv", clean.replace("\n", "\r\n").encode("utf-8-sig")),
        ("NEWS.CSV", ("sep=;\n" + clean.replace(",", ";") + ";\n").encode("cp1252")),
        ("news.txt", clean.replace(",", "\t").encode("utf-16")),
    ]:
        preview = previewed(lead, data, name).context["report"]
        [first] = preview.first
        assert (first["id"], first["source"]) == ("007", "The café’s owner said “no”.")
        assert (preview.columns, preview.problems) == ({"id": "id", "source": "source"}, [])


def test_a_file_can_be_read_again_in_a_named_encoding(lead):
    address = send(lead, "Зоопарк открылся.".encode("cp1251"), "news.txt").url
    page = lead.post(address, {"reread": "yes", "encoding": "cp1251"}, follow=True)
    assert "Зоопарк открылся." in page.text


def test_a_heading_that_no_page_can_carry_is_shown_replaced(lead):
    assert "\ufffd" in previewed(lead, r'{"source": "Zoo.", "\ud83d": 1}', "news.jsonl").text


def test_uploads_do_not_pile_up(lead):
    for _ in range(uploads.KEPT_EACH + 1):
        send(lead, SENTENCES)
    assert Upload.objects.count() == uploads.KEPT_EACH
    Upload.objects.update(created_at=timezone.now() - uploads.KEPT_FOR - timedelta(minutes=1))
    send(creator("other"), SENTENCES)
    uploads.discard_old()
    assert Upload.objects.get().person.username == "other"


def test_a_file_that_is_stored_in_parts_is_read_whole(sqlite, monkeypatch):
    monkeypatch.setattr(uploads, "PART_BYTES", 16)
    assert draft(creator()).tasks.get().source == "The zoo reopened."
