import pytest

from annotation.models import AuditEntry
from annotation.setup import campaigns, lifecycle
from generation.models import Job
from tests.support import translation
from tests.support.uploads import (
    CHATS,
    GENERATED,
    SENTENCES,
    TRANSLATED,
    WITH_CANDIDATES,
    confirmed,
    creator,
    draft,
    send,
)

PAGE = "/campaigns/pilot/documents/"
IMPORT = "/campaigns/pilot/import/documents/"
YES = {"confirm": ""}


@pytest.fixture
def lead(sqlite):
    return creator()


def add(client, data):
    return confirmed(client, send(client, data, to=IMPORT))


def test_only_new_documents_are_added_and_queued_with_the_campaigns_settings(lead):
    campaign = draft(lead, SENTENCES, **GENERATED)
    more = "id,source\n1,The zoo reopened on Friday.\n2,Other.\n3,The bridge closed for repairs.\n"
    address = send(lead, more, to=IMPORT).url
    page = lead.get(address)
    assert "1 document added" in page.context["report"].summary
    assert "is a task again: 1" in page.text
    assert "already stored with another source" in page.text
    assert campaign.corpus.documents.count() == 2
    for _ in range(2):
        assert "1 queued for the generator" in lead.post(address, YES, follow=True).text
    assert "0 documents added" in add(lead, more).text
    assert campaign.corpus.documents.count() == campaign.run.sets.count() == 3
    assert AuditEntry.objects.filter(action="Added documents", actor__username="lead").count() == 2


def test_own_candidates_become_tasks_and_the_rest_can_be_generated(lead):
    campaign = draft(lead)
    page = add(lead, WITH_CANDIDATES + "2,The bridge closed.,Bridge shuts.,\n3,It rained.,,\n")
    assert campaign.tasks.count() == 2
    assert "1 source has no candidates" in page.text
    assert lead.post(f"{PAGE}generate/", GENERATED | {"lengths": "x"}).status_code == 400
    page = lead.post(f"{PAGE}generate/", GENERATED, follow=True)
    assert [row.is_queued for row in page.context["rows"]] == [False, False, True]
    assert page.context["lacking"] == 0


def test_new_chats_become_tasks_and_sentences_are_refused(lead):
    campaign = draft(lead, CHATS, **TRANSLATED)
    add(lead, CHATS + '2,"Host: Hello",Greetings.\n')
    assert "it holds sentences, and this campaign takes chats" in add(lead, SENTENCES).text
    translation.work()
    assert campaign.tasks.count() == campaign.corpus.documents.count() == 2


def test_documents_are_found_by_id_or_words(lead):
    draft(lead, SENTENCES, **GENERATED)
    for query, ids in [("", ["1", "2"]), ("BRIDGE", ["2"]), ("1", ["1"]), ("%\0", [])]:
        assert [row.external_id for row in lead.get(PAGE, {"q": query}).context["rows"]] == ids


def test_nothing_is_added_to_anothers_campaign_or_to_one_that_is_over(lead):
    campaign, other = draft(lead), creator("other")
    address = send(lead, SENTENCES.replace("\n1,", "\n3,"), to=IMPORT).url
    assert other.get(PAGE).status_code == other.post(address, YES).status_code == 404
    theirs = draft(other)
    other.post(address.replace("pilot", theirs.slug), YES)
    assert theirs.corpus.documents.count() == 1
    campaigns.create("second", kind="admissibility", corpus=campaign.corpus)
    assert "a campaign that you do not lead" in lead.post(address, YES, follow=True).text
    lifecycle.move(campaign, "archive")
    assert "campaign is archived" in lead.post(address, YES, follow=True).text
    assert campaign.corpus.documents.count() == 1


def test_sources_whose_job_failed_say_so_until_they_are_queued_again(lead):
    campaign = draft(lead, SENTENCES, **GENERATED)
    overview = f"/campaigns/{campaign.slug}/"
    Job.objects.update(state="failed", error="Out of memory")
    assert [row.failure for row in lead.get(PAGE).context["rows"]] == ["Out of memory"] * 2
    assert "Generation failed" in lead.get(overview).text
    page = lead.post(f"{PAGE}generate/", GENERATED, follow=True)
    assert [row.failure for row in page.context["rows"]] == [None] * 2
    assert "Generation failed" not in lead.get(overview).text
