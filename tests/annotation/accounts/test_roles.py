import pytest

from annotation.accounts import credentials, invites, members, roles
from annotation.errors import Conflict, NotAllowed
from annotation.models import Invite, Member
from tests.support.people import NEW_PASSWORD, admin, client_of, lead_of, log, twice
from tests.support.prolific import inside, study_of
from tests.support.study import answer_everything, at_once, campaign_of, claim, counted, team

PEOPLE = "/campaigns/pilot/people/"


@pytest.fixture
def lead(sqlite):
    return lead_of(campaign_of(overlap=1))


def test_a_promotion_frees_the_task_in_hand_and_a_demotion_warns_first(lead):
    first, second = team(lead.campaign, 2)
    held, client, page = claim(first), client_of(lead.person), f"{PEOPLE}{first.pk}/"
    client.post(page, {"role": "lead"})
    assert claim(second).task == held.task
    assert "may know the answers" in client.post(page, {"role": "annotator"}).text
    assert "have no admins" in client.post(page, {"role": "admin"}, follow=True).text
    assert roles.leads(lead.campaign).count() == 2
    client.post(page, {"role": "annotator", "confirmed": "yes"})
    assert list(roles.leads(lead.campaign)) == [lead]
    assert log()[-2:] == [("lead", "Changed the role of")] * 2


def test_removal_ends_access_keeps_the_work_and_can_be_undone(lead):
    [member] = team(lead.campaign, 1)
    answer_everything(member)
    client, theirs, page = client_of(lead.person), client_of(member.person), f"{PEOPLE}{member.pk}/"
    assert "Remove from campaign" in client.get(page).text
    client.post(f"{page}remove/", follow=True)
    assert theirs.get("/campaigns/pilot/annotate/").status_code == 404
    assert counted(lead.campaign) == {"0": [member.pseudonym]}
    assert "ann-0" not in client.get(PEOPLE).text + client.get(page).text
    client.post(f"{page}restore/")
    assert theirs.get("/campaigns/pilot/annotate/").status_code == 200


def test_an_exclusion_is_undone_only_where_its_effect_is_shown(lead):
    [member] = team(lead.campaign, 1)
    members.remove(member, keep_votes=False)
    for act in ("remove", "restore"):
        client_of(lead.person).post(f"{PEOPLE}{member.pk}/{act}/")
        assert Member.objects.get(pk=member.pk).status == "excluded"


def test_the_last_lead_can_neither_leave_nor_step_down(lead, panch):
    client, page = client_of(lead.person), f"{PEOPLE}{lead.pk}/"
    refusals = [
        client.post(f"{page}remove/", follow=True).text,
        client.post(page, {"role": "annotator", "confirmed": "yes"}, follow=True).text,
        panch("member", "add", "lead", "--campaign", "pilot", "--role", "annotator").err,
        panch("member", "remove", "lead", "--campaign", "pilot", "--votes", "keep").err,
    ]
    assert all("campaign needs a lead" in refusal for refusal in refusals)
    lead_of(lead.campaign, "successor")
    assert client.post(f"{page}remove/").url == "/"


def test_two_leads_who_see_each_other_off_leave_one(database):
    campaign = campaign_of()
    first, second = lead_of(campaign, "first"), lead_of(campaign, "second")

    def refused(act):
        try:
            act()
        except Conflict:
            return True
        return False

    outcomes = at_once(
        lambda: refused(lambda: members.dismiss(first, by=second.person)),
        lambda: refused(lambda: roles.change(second, "annotator", by=first.person)),
    )
    assert (sorted(outcomes), roles.leads(campaign).count()) == ([False, True], 1)


def test_a_lead_reaches_no_other_campaigns_people_or_invites(lead):
    other = lead_of(campaign_of(slug="other"), "omar")
    invites.create(other.campaign, "annotator", by=other.person)
    client = client_of(lead.person)
    tails = [f"{other.pk}/{act}" for act in ("", "remove/", "restore/")]
    tails += [f"invites/{Invite.objects.get().pk}/revoke/"]
    paths = [f"/campaigns/{slug}/people/{tail}" for slug in ("pilot", "other") for tail in tails]
    assert {client.post(path).status_code for path in paths} == {404}
    assert "omar" not in client.get(PEOPLE).text
    for path in ("/site/people/", f"/site/people/{other.person_id}/"):
        assert client.post(path, {"act": "reset"}).status_code == 403


def test_a_participant_from_prolific_gains_nothing_more(sqlite):
    visitor = inside(study_of())
    guest, root = Member.objects.get(), admin()
    lead, other = lead_of(guest.campaign), lead_of(campaign_of(slug="other"), "omar")
    links = [
        invites.create(other.campaign, "annotator", by=other.person),
        invites.create(None, "lead", by=root),
    ]
    assert {visitor.post(link, {"join": "yes"}).status_code for link in links} == {403}
    for sent in (twice(NEW_PASSWORD), {"label": "Script"}):
        assert visitor.post("/account/", sent).status_code == 403
    client_of(lead.person).post(f"{PEOPLE}{guest.pk}/", {"role": "lead"})
    by_admin = client_of(root).post(f"/site/people/{guest.person_id}/", {"act": "reset"})
    assert by_admin.status_code == 404
    with pytest.raises(NotAllowed):
        members.add(other.campaign, guest.person.username)
    with pytest.raises(NotAllowed):
        credentials.new_api_token(guest.person)
    assert list(guest.person.memberships.values_list("role", flat=True)) == ["annotator"]
    assert guest.person.username not in visitor.get("/").text


def test_member_add_says_when_a_name_is_someones_account_already(lead, panch):
    lead_of(campaign_of(slug="other"), "omar")
    outcome = panch("member", "add", "omar", "asha", "--campaign", "pilot")
    assert ("omar has an account" in outcome.err, "asha has" in outcome.err) == (True, False)
    assert "differs only in case" in panch("member", "add", "Omar", "--campaign", "pilot").err
