import pytest

from annotation.models import AuditEntry, Campaign
from annotation.setup import lifecycle
from tests.support import study
from tests.support.uploads import CHATS, TRANSLATED, creator, draft

PAGE = "/campaigns/pilot/settings/"


@pytest.fixture
def lead(sqlite):
    return creator()


def as_shown(client):
    """What a browser would send if nothing were touched."""
    context = client.get(PAGE).context
    fields = [*context["form"], *(context["kind_form"] or [])]
    return {name: "" if f.value() is None else f.value() for f in fields for name in names_of(f)}


def names_of(field):
    return field.html_name, field.html_initial_name


def logged():
    entries = AuditEntry.objects.filter(action__startswith="Changed", actor__username="lead")
    return [entry.detail for entry in entries.order_by("pk")]


def test_each_change_takes_effect_and_is_logged(lead):
    campaign = draft(lead)
    lead.post(PAGE, as_shown(lead))
    assert logged() == []
    changes = {
        "title": "Main",
        "overlap": 5,
        "lease_minutes": 30,
        "quota": 9,
        "consent_text": "Ok?",
    }
    assert lead.post(PAGE, as_shown(lead) | changes).status_code == 302
    assert Campaign.objects.values(*changes).get() == changes
    assert campaign.seats.count() == 5
    assert logged() == [
        "From 3 to 5",
        "Title: from Pilot to Main",
        "Lease in minutes: from 10 to 30",
        "Quota: from none to 9",
        "Consent text: added",
    ]


def test_a_page_left_open_undoes_nothing(lead):
    draft(lead)
    stale = as_shown(lead)
    lead.post(PAGE, stale | {"quota": 9, "overlap": 5})
    lead.post(PAGE, stale | {"title": "Main"})
    assert Campaign.objects.values_list("title", "quota", "overlap").get() == ("Main", 9, 5)


def test_a_refused_overlap_saves_nothing_and_loses_nothing(lead):
    campaign = draft(lead)
    lifecycle.move(campaign, "launch")
    for member in study.team(campaign, 2):
        study.answer_everything(member)
    reply = lead.post(PAGE, as_shown(lead) | {"overlap": 1, "consent_text": "My long text"})
    assert "already have up to 2 answers" in reply.text
    assert "My long text" in reply.text
    assert Campaign.objects.values_list("overlap", "consent_text").get() == (3, "")


def test_a_translation_campaign_has_its_own_settings_on_the_same_page(lead):
    draft(lead, CHATS, **TRANSLATED)
    assert lead.post(PAGE, as_shown(lead) | {"quota": 9, "review_share": 2}).status_code == 400
    assert logged() == []
    lead.post(PAGE, as_shown(lead) | {"quota": 9, "trial_size": 3})
    assert logged() == ["Quota: from none to 9", "Trial size: from 10 to 3"]
