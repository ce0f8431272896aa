import pytest
from django.test import Client

from annotation.accounts import members
from annotation.models import Translation, TranslationSetup
from tests.support.study import Caller, claim, team
from tests.support.translation import campaign_of_chats, chat, review, translate, work

pytestmark = pytest.mark.usefixtures("sqlite")
MARKUP = "</textarea><img src=x onerror=alert(1)>"


def test_the_documented_cycle_and_its_refusals():
    caller = Caller(*team(campaign_of_chats(["Host: Come at 5 😂\nGuest:\nHost: 0"]), 1))
    assignment = caller.post("campaigns/chats/next/").json()["assignment"]
    assert assignment["turns"][1:] == [
        {"speaker": "Guest", "text": ""},
        {"speaker": "Host", "text": "0"},
    ]
    assert assignment["summary"] == "The guest is coming."
    path = f"assignments/{assignment['id']}"
    assert caller.post(f"{path}/reveal/").status_code == 404
    refused = {
        "3 turns, and the translation has 2": {"turns": ["a", "b"], "summary": "s"},
        "Turn 1": {"turns": ["पाँच", "", "0"], "summary": "s"},
        "Turn 3": {"turns": ["aao", "", " "], "summary": "s"},
        "Summary": {"turns": ["aao", "", "0"], "summary": ""},
        "turns.0": {"turns": ["a\x00", "", "0"], "summary": "s"},
        "turns: Expected a list": {"turns": "aao", "summary": "s"},
    }
    for cause, body in refused.items():
        reply = caller.post(f"{path}/submit/", body)
        assert (reply.status_code, cause in reply.json()["detail"]) == (400, True), reply.json()

    # It loses a number and an emoji, which only warns.
    body = {"turns": ["aa\njao", "", "0"], "summary": "Aa raha hai."}
    assert [caller.post(f"{path}/submit/", body).status_code for _ in range(2)] == [200, 200]
    assert caller.post(f"{path}/submit/", body | {"summary": "Other"}).status_code == 409
    stored = caller.client.get(f"/api/v1/{path}/").json()["answers"]
    assert stored == {"turns": ["aa jao", "", "0"], "summary": "Aa raha hai."}
    assert caller.post("campaigns/chats/next/").json()["state"] == "done"


def test_who_sees_which_page(signed_in):
    campaign = campaign_of_chats()
    [translator] = team(campaign, 1)
    translation = translate(claim(translator)).translation
    work()
    clients = [
        signed_in(members.add(campaign, "lead", role="lead")),
        signed_in(members.add(campaign, "reviewer", role="reviewer")),
        signed_in(translator),
        signed_in(members.add(campaign_of_chats(slug="other"), "other", role="lead")),
        Client(),
    ]
    expected = {
        "": [200, 302, 403, 404, 302],
        "results/": [200, 200, 403, 404, 302],
        f"translations/{translation.pk}/review/": [200, 200, 403, 404, 302],
        "settings/": [200, 403, 403, 404, 302],
        "export/translations.jsonl": [200, 403, 403, 404, 302],
        "annotate/": [302, 302, 200, 404, 302],
        "sets/": [404, 403, 403, 404, 302],
    }
    for tail, statuses in expected.items():
        assert [
            client.get(f"/campaigns/chats/{tail}").status_code for client in clients
        ] == statuses


def test_a_stale_review_comes_back_with_what_was_typed_over_the_current_text(signed_in):
    campaign = campaign_of_chats()
    answered = translate(claim(*team(campaign, 1)), ["old first", "old second"])
    translate(answered, ["mended first", "old second"], revision=2)
    client = signed_in(members.add(campaign, "lead", role="lead"))
    form = {
        "version": 1,
        "reviews": 0,
        "text-0": "old first",
        "text-1": "my edit",
        "note": "my note",
    }
    reply = client.post(f"/campaigns/chats/translations/{answered.translation.pk}/review/", form)
    assert reply.status_code == 400
    assert [row["text"] for row in reply.context["rows"][:2]] == ["mended first", "my edit"]
    assert all(text in reply.text for text in ("after you opened it", "my note"))
    assert Translation.objects.get().status == "submitted"


def test_users_text_stays_text_and_feedback_is_private(signed_in):
    campaign = campaign_of_chats([chat(MARKUP, f"{MARKUP}: {MARKUP}", MARKUP)])
    translator, other = team(campaign, 2)
    lead = members.add(campaign, "lead", role="lead")
    translation = translate(claim(translator), [MARKUP]).translation
    review(translation, lead, texts=[f"{MARKUP}!", "s"], comments={0: MARKUP}, note=MARKUP)
    pages = {
        "results/": lead,
        f"translations/{translation.pk}/review/": lead,
        "feedback/": translator,
    }
    for tail, member in pages.items():
        html = signed_in(member).get(f"/campaigns/chats/{tail}").text
        assert ("&lt;img src=x" in html, "<img src=x" in html) == (True, False)
    assert "img src=x" not in signed_in(other).get("/campaigns/chats/feedback/").text


def test_the_leads_examples_are_shown_with_the_guidelines(signed_in):
    campaign = campaign_of_chats()
    lead = signed_in(members.add(campaign, "lead", role="lead"))
    form = {"trial_size": 3, "review_share": 0.5, "twice_share": 0, "tagger": "model"}
    form |= {"overlap": 1, "lease_minutes": campaign.lease_minutes}
    assert (
        "pairs of lines" in lead.post("/campaigns/chats/settings/", form | {"examples": "A"}).text
    )
    lead.post("/campaigns/chats/settings/", form | {"examples": "See you\r\nMilte hain"})
    assert TranslationSetup.objects.get().trial_size == 3
    editor = signed_in(*team(campaign, 1)).get("/campaigns/chats/annotate/").text
    assert editor.index("model-written") < editor.index("your lead") < editor.index("Milte hain")


def test_the_commands_set_a_campaign_up(panch):
    campaign_of_chats()
    create = ["campaign", "create", "new", "--kind", "translation", "--corpus", "chats"]
    assert "review_share" in panch(*create, "--review", "20").err
    assert panch(*create, "--twice", "0.1", "--no-ner").code == 0
    assert panch("campaign", "set", "new", "--trial", "5").code == 0
    found = TranslationSetup.objects.get(campaign__slug="new")
    assert (found.trial_size, found.twice_share, found.uses_ner) == (5, 0.1, False)


def test_an_export_says_what_it_left_out_and_is_read_back_without_a_warning(panch, tmp_path):
    translate(claim(*team(campaign_of_chats(trial_size=1), 1)))
    export = ["export", "chats", "--table", "translations", "--out", tmp_path / "out.csv"]
    assert "1 waiting for review" in panch(*export).err
    assert panch(*export, "--include-unreviewed").err == ""
    read_back = panch("inspect", tmp_path / "out.csv")
    assert ('"turns"' in read_back.out, read_back.err) == (True, "")
