import pytest
from django.contrib.sessions.models import Session
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from annotation import admins, credentials, engine, guidelines, invites, kinds, members
from annotation.erasure import erasing
from annotation.errors import Conflict, NotAllowed
from annotation.imports import uploads
from annotation.models import Member, Person
from annotation.prolific import payments
from annotation.tables import Table
from tests.support import prolific, rating, study, translation
from tests.support.databases import everything_stored
from tests.support.people import (
    account,
    admin,
    client_of,
    is_signed_in,
    lead_of,
    log,
    opens_api,
    sign_in,
)
from tests.support.uploads import SENTENCES, confirmed, send

NAME = "Zubeida"
WORK = {
    "admissibility": (study.campaign_of, study.answer),
    "translation": (translation.campaign_of_chats, translation.translate),
    "rating": (rating.campaign_of, rating.rate),
}
VOTES = f"document,text,annotator,content,truthful,grammatical\n0,Short.,{NAME},yes,yes,no\n"


def exports(campaign, **options):
    tables = kinds.of(campaign).tables.items()
    return {
        name: "".join(table.lines(campaign, "jsonl", include_unreviewed=True, **options))
        for name, table in tables
        if isinstance(table, Table)
    }


def with_imported_voter():
    campaign = study.campaign_of(texts=["Short."])
    lead = client_of(lead_of(campaign).person)
    confirmed(lead, send(lead, VOTES, to="/campaigns/pilot/import/votes/"))
    return campaign.members.get(outside_id=NAME)


@pytest.mark.parametrize("kind", WORK)
def test_every_export_stays_the_same_under_the_pseudonym(sqlite, kind):
    make, answer = WORK[kind]
    campaign = make(3)
    member = members.add(campaign, NAME)
    for one in (member, member, members.add(campaign, "ravi")):
        answer(engine.claim(one))
    engine.claim(member)
    named, unnamed = exports(campaign, pseudonyms=False), exports(campaign)
    assert NAME in str(named)
    erasing.erase(member.person, by=None)
    assert exports(campaign) == unnamed
    renamed = {table: text.replace(NAME, member.pseudonym) for table, text in named.items()}
    assert exports(campaign, pseudonyms=False) == renamed
    assert not member.assignments.filter(state="leased").exists()


def test_no_table_keeps_a_trace_and_no_door_stays_open(database):
    person, root = account(NAME), admin()
    Person.objects.filter(pk=person.pk).update(email="z@lab.example", last_name="Merchant")
    led, judged = study.campaign_of(slug="led"), study.campaign_of()
    lead_of(led, NAME), lead_of(led)
    admins.set_admin(person, True, by=root)
    member = members.add(judged, NAME)
    study.answer(engine.claim(member))
    members.remove(member, keep_votes=False, by=root, reason="ZUBEIDA asked to leave.")
    guidelines.revise(led, f"Ask {NAME}, z@lab.example.", by=person, based_on=led.guideline_version)
    uploads.receive({"file": SimpleUploadedFile("zubeida.csv", SENTENCES.encode())}, by=person)
    token, browser = credentials.new_api_token(person, f"{NAME}'s laptop"), client_of(person)
    links = [
        credentials.new_sign_in_path(person),
        credentials.new_reset_path(person, by=root),
        credentials.new_reset_path(root, by=person),
        invites.create(led, "lead", by=person),
        invites.create(None, "admin", by=person),
    ]
    sign_in(NAME, "wrong")
    other = client_of(root)

    erasing.erase(person, by=root)

    stored = everything_stored()
    assert [trace for trace in ("zubeida", "lab.example", "merchant") if trace in stored] == []
    assert Session.objects.get().pk == other.session.session_key
    assert (is_signed_in(browser), opens_api(token)) == (False, False)
    assert [Client().get(link).status_code for link in links] == [403, 404, 404, 410, 410]
    assert Member.objects.get(pk=member.pk).name == member.pseudonym
    assert led.guidelines.latest("number").text == "Ask [withheld], [withheld]."
    assert log()[-1] == ("root", "Erased a person")


def test_the_account_stays_closed_and_the_name_is_free(sqlite, panch):
    member, root = members.add(study.campaign_of(), account(NAME).username), client_of(admin())
    lead = client_of(lead_of(member.campaign).person)
    erasing.erase(member.person, by=None)
    person = Person.objects.get(pk=member.person_id)
    with pytest.raises(NotAllowed, match="stays closed"):
        admins.set_active(person, True, by=None)
    for action in ("add", "reset"):
        assert "stays closed" in panch("admin", action, person.username).err
    assert root.post(f"/site/people/{person.pk}/", {"act": "reactivate"}).status_code == 404
    for page in ("people", "annotators"):
        reply = lead.post(f"/campaigns/pilot/{page}/{member.pk}/restore/")
        assert reply.status_code == 302
    assert Member.objects.get(pk=member.pk).status == "anonymised"
    assert sign_in(NAME).status_code == 403
    assert not account(NAME).memberships.exists()


def test_undoing_an_exclusion_brings_back_only_the_votes(sqlite):
    member = members.add(study.campaign_of(), NAME)
    study.answer_everything(member)
    members.remove(member, keep_votes=False)
    erasing.erase(member.person, by=None)
    assert study.counted(member.campaign) == {"0": []}
    members.restore(member)
    assert (study.counted(member.campaign), member.status) == (
        {"0": [member.pseudonym]},
        "anonymised",
    )


def test_a_participant_is_found_by_their_prolific_id_and_loses_it(sqlite):
    entry, root = prolific.study_of(), client_of(admin())
    visitor = prolific.inside(entry, pid="pid4711", session="session4711")
    visitor.answer()
    member = entry.campaign.members.get()
    page = f"/site/people/{member.person_id}/erase/"
    assert page in root.get("/site/people/?q=pid4711").text
    root.post(page, {"confirmed": "on"})
    assert not any(trace in everything_stored() for trace in ("pid4711", "session4711"))
    assert not is_signed_in(visitor)
    assert f"{member.pseudonym},,study1,1," in "".join(payments.csv_lines(entry.campaign))


def test_an_imported_voter_also_leaves_the_report_of_their_file(sqlite):
    voter = with_imported_voter()
    erasing.erase(voter.person, by=None)
    assert "zubeida" not in everything_stored()
    assert study.counted(voter.campaign) == {"0": [voter.pseudonym]}


def test_no_campaign_loses_its_last_lead_nor_the_site_its_last_admin(sqlite):
    root, lead = admin(), lead_of(study.campaign_of(), NAME).person
    before = everything_stored()
    for person, by, cause in [
        (lead, root, "only lead of pilot"),
        (root, root, "yourself"),
        (root, None, "needs an admin"),
    ]:
        with pytest.raises(Conflict, match=cause):
            erasing.erase(person, by=by)
    assert everything_stored() == before
    assert "only lead of" in client_of(root).get(f"/site/people/{lead.pk}/erase/").text


def test_the_page_asks_first_and_can_spare_a_name_that_is_a_word(sqlite):
    campaign, root = study.campaign_of(), admin()
    person, client = members.add(campaign, "Marigold").person, client_of(root)
    guidelines.revise(campaign, "A marigold.", by=root, based_on=campaign.guideline_version)
    page = f"/site/people/{person.pk}/erase/"
    assert page in client.get(f"/site/people/{person.pk}/").text
    assert "in <strong>1</strong> of" in client.get(page).text
    assert "Tick the box" in client.post(page, follow=True).text
    done = client.post(page, {"confirmed": "on", "keep_mentions": "on"}, follow=True)
    assert "They are erased" in done.text
    assert list(done.context["page"]) == [root]
    assert campaign.guidelines.latest("number").text == "A marigold."
    assert client.get(page).status_code == 404


def test_the_command_asks_which_namesake_and_for_a_yes(sqlite, panch):
    voter, person = with_imported_voter(), account(NAME)
    asked = panch("admin", "erase", NAME, "--yes").err
    assert f"--id {voter.person_id} for {NAME} (from a votes file, in pilot)" in asked
    assert "add --yes" in panch("admin", "erase", NAME, "--id", person.pk).err
    assert panch("admin", "erase", NAME, "--id", person.pk, "--yes").code == 0
    assert erasing.known_as(NAME) == [voter.person]
    assert "nobody is named" in panch("admin", "erase", "nobody", "--yes").err
