from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.accounts import members
from annotation.messaging import flags, notices
from annotation.models import Campaign, Flag, Notice
from tests.annotation.api.calling import Api, as_described
from tests.support.people import client_of, lead_of
from tests.support.study import answers, at_once, campaign_of, claim, team

AT = "/campaigns/pilot/"


def unread(member):
    return Api(member.person).get("inbox/")["unread"]


def test_everyone_sees_a_notice_once_and_the_lead_sees_who_has(database):
    campaign = campaign_of()
    first, second = team(campaign, 2)
    lead = lead_of(campaign)
    api = Api(lead.person)
    posted = [api.post("notices/", text="We stop at five.") for _ in range(2)]
    assert (posted[0], unread(lead)) == (posted[1], [])
    [message] = unread(first)
    for _ in range(2):
        Api(first.person).post("inbox/read/", keys=[message["key"], "unknown"])
    latecomer = members.add(campaign, "late")
    assert [len(unread(one)) for one in (first, second, latecomer)] == [0, 1, 1]
    members.remove(second, keep_votes=True)
    [shown] = api.rows("notices/")
    assert [one["member"]["name"] for one in shown["seen_by"]] == ["ann-0"]
    assert [one["name"] for one in shown["not_seen_by"]] == ["late"]


def test_a_notice_that_is_taken_back_is_shown_to_nobody_and_can_be_posted_again(sqlite):
    campaign = campaign_of()
    [member], lead = team(campaign, 1), lead_of(campaign)
    client = client_of(lead.person)
    client.post(f"{AT}notices/", {"text": "Wrong day."})
    for _ in range(2):
        page = client.post(f"{AT}notices/{Notice.objects.get().pk}/withdraw/", follow=True)
    assert ("Taken back" in page.text, unread(member)) == (True, [])
    assert "Wrong day." not in client_of(member.person).get(f"{AT}inbox/").text
    assert campaign.audit_entries.filter(action="Took back a notice").count() == 1
    client.post(f"{AT}notices/", {"text": "Wrong day."})
    assert len(unread(member)) == 1


def test_a_double_post_makes_one_notice(database):
    lead = lead_of(campaign_of())
    at_once(*[lambda: notices.post("Once.", by=lead)] * 2)
    assert Notice.objects.count() == 1


def test_a_blank_or_long_notice_is_refused_with_its_text_kept(sqlite):
    client = client_of(lead_of(campaign_of()).person)
    for text in (" \n", "word " * 500):
        page = client.post(f"{AT}notices/", {"text": text})
        assert (page.status_code, f"{text}</textarea>" in page.text) == (400, True)
    assert not Notice.objects.exists()


def test_another_lead_is_shown_it_on_any_page_and_comes_back_there(sqlite):
    campaign = campaign_of()
    notices.post("<b>Read</b> this.", by=lead_of(campaign))
    other = lead_of(campaign, "other")
    client, path = client_of(other.person), f"{AT}people/"
    assert "&lt;b&gt;Read&lt;/b&gt; this." in client.get(path).text
    assert client.post(f"{AT}inbox/", {"key": unread(other)[0]["key"], "next": path}).url == path
    assert "Read&lt;/b" not in client.get(path).text


def test_a_key_from_another_campaign_confirms_nothing(sqlite):
    campaign, other = campaign_of(), campaign_of(slug="other")
    notice, _ = notices.post("Private.", by=lead_of(other))
    Api(team(campaign, 1)[0].person).post("inbox/read/", keys=[f"notice-{notice.pk}"])
    assert notice.receipts.count() == 1  # its author's


def test_messages_ride_on_the_cycle_and_cost_it_no_query_once_they_have_come(database):
    campaign = campaign_of(6, overlap=1)
    # Otherwise one claim in ten, picked by the random secret key, also looks for a hidden check.
    Campaign.objects.update(check_rate=0)
    [member], lead = team(campaign, 1), lead_of(campaign)
    flags.raise_on(claim(member), "Odd.")
    client = Api(member.person).client

    def cycle(**headers):
        def post(path, body):
            reply = client.post(f"/api/v1/{path}", body, "application/json", headers=headers)
            return as_described(reply).json()

        with CaptureQueriesContext(connection) as queries:
            reply = post("campaigns/pilot/next/", {})
            path = f"assignments/{reply['assignment']['id']}"
            post(f"{path}/reveal/", {})
            renewed = post(f"{path}/renew/", {})
            post(f"{path}/submit/", answers(c["id"] for c in reply["assignment"]["candidates"]))
        assert reply.get("inbox") == renewed.get("inbox")
        return len(queries), reply.get("inbox")

    _, before = cycle(panch_inbox="")
    plain = cycle()
    notices.post("We stop at five.", by=lead)
    flags.handle(Flag.objects.get(), by=lead, answer="It is meant so.")
    _, after = cycle(panch_inbox=str(before["version"]))
    assert [one["text"] for one in after["unread"]] == ["We stop at five.", "It is meant so."]
    assert cycle(panch_inbox=str(after["version"])) == cycle() == plain == (plain[0], None)
