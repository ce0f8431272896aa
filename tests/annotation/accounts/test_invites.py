import pytest
from django.test import Client
from django.utils import timezone

from annotation.accounts import invites, members, roles
from annotation.models import Campaign, Invite, Person
from tests.support.people import (
    account,
    client_of,
    is_signed_in,
    join,
    lead_of,
    log,
    secret_on,
    sign_in,
)
from tests.support.study import at_once, campaign_of

PEOPLE = "/campaigns/pilot/people/"


@pytest.fixture
def lead(sqlite):
    return lead_of(campaign_of())


def invite(lead, role="annotator", **options):
    return invites.create(lead.campaign, role, by=lead.person, **options)


def test_a_newcomer_joins_by_a_link_that_is_shown_once_and_never_stored(lead):
    client = client_of(lead.person)
    link = secret_on(client.post(PEOPLE, {"role": "annotator", "days": 7}, follow=True))
    secret = link.split("/")[-2]
    assert secret not in client.get(PEOPLE).text + str(list(Invite.objects.values()))
    assert "Join pilot" in Client().get(link).text
    joined = join(link, "asha")
    assert (joined.url, is_signed_in(joined.client)) == ("/campaigns/pilot/annotate/", True)
    assert sign_in("asha").status_code == 302
    assert "1 of 25 used" in client.get(PEOPLE).text
    assert log()[-2:] == [("lead", "Made an invite link"), ("lead", "Added")]


def test_someone_with_an_account_joins_only_by_pressing_and_only_once(lead):
    link, person = invite(lead, "lead"), account("asha")
    client = client_of(person)
    assert "Join as asha" in client.get(link).text
    assert not person.memberships.exists()
    assert {client.post(link, {"join": "yes"}).url for _ in range(2)} == {"/campaigns/pilot/"}
    assert (person.memberships.get().role, Invite.objects.get().uses) == ("lead", 1)


def test_an_invite_changes_no_role_and_undoes_no_removal(lead):
    member, link = members.add(lead.campaign, "asha"), invite(lead, "lead")
    client = client_of(member.person)
    client.post(link, {"join": "yes"})
    members.remove(member, keep_votes=False)
    assert "You were removed" in client.post(link, {"join": "yes"}).text
    member.refresh_from_db()
    assert (member.role, member.status) == ("annotator", "excluded")


def test_an_invite_is_no_way_into_an_existing_account(lead):
    other = lead_of(campaign_of(slug="other"), "Omar").person  # who has set no password
    for name in ("Omar", "omar", "Ｏmar"):
        refused = join(invite(lead), name)
        assert ("name is taken" in refused.text, is_signed_in(refused.client)) == (True, False)
    assert Person.objects.get(pk=other.pk).password == other.password


@pytest.mark.parametrize(
    ("name", "password", "error"),
    [("asha", "short", "too short"), ("a\tb", "long enough too", "cannot be a name")],
)
def test_a_bad_name_or_password_is_explained_and_uses_nothing_up(lead, name, password, error):
    page = join(invite(lead), name, password).text
    assert (error in page, f'value="{name}"' in page) == (True, True)
    assert (Invite.objects.get().uses, Person.objects.count()) == (0, 1)


def test_a_link_that_has_ended_says_why_and_lets_nobody_in(lead):
    def step_down():
        lead_of(lead.campaign, "successor")
        roles.change(lead, "annotator", by=None)

    link, client = invite(lead, uses=1), client_of(lead.person)
    for end, reason in [
        (lambda: Campaign.objects.update(state="closed"), "is closed"),
        (lambda: (Campaign.objects.update(state="open"), step_down()), "no longer a lead"),
        (lambda: Invite.objects.update(expires_at=timezone.now()), "has expired"),
        (lambda: roles.change(lead, "lead", by=None), "has expired"),
        (lambda: client.post(f"{PEOPLE}invites/{Invite.objects.get().pk}/revoke/"), "revoked"),
    ]:
        end()
        assert reason in join(link, "asha").text
    assert not Person.objects.filter(username="asha").exists()
    assert Client().get("/invite/unknown/").status_code == 404


@pytest.mark.parametrize(
    "bad", [{"role": "admin"}, {"role": "reviewer"}, {"days": 91}, {"uses": 0}]
)
def test_a_lead_cannot_make_an_invite_beyond_the_form(lead, bad):
    sent = {"role": "annotator", "days": 7} | bad
    assert client_of(lead.person).post(PEOPLE, sent).status_code == 400
    assert not Invite.objects.exists()


def test_people_who_come_at_once_never_exceed_the_limit_or_share_a_name(database):
    lead = lead_of(campaign_of())
    link = invite(lead, uses=2)
    at_once(*(lambda n=n: join(link, f"ann-{n}") for n in range(5)))
    assert lead.campaign.members.filter(role="annotator").count() == 2
    links = {"asha": invite(lead), "ASHA": invite(lead)}
    replies = at_once(*(lambda n=name: join(links[n], n).status_code for name in links))
    assert (sorted(replies), Person.objects.count()) == ([302, 400], 4)
