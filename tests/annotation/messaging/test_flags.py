import csv
import io
import json
from html import unescape

import pytest

from annotation import kinds
from annotation.accounts import members
from annotation.accounts.erasure import erasing
from annotation.engine.sources import reveal
from annotation.errors import Conflict
from annotation.messaging import flags, inbox, notices
from annotation.models import Flag, Member
from annotation.quality import disputes
from annotation.setup import lifecycle
from tests.annotation.access import world
from tests.annotation.access.rules import KINDS, TRANSLATED
from tests.annotation.api.calling import Api
from tests.support import corrections
from tests.support.people import client_of, lead_of, log
from tests.support.study import answer, at_once, campaign_of, claim, team

AT = "/campaigns/pilot/"


def flagged():
    """ann-0 has flagged the task that ann-1 holds too."""
    campaign = campaign_of(2, overlap=2)
    author, colleague = team(campaign, 2)
    flags.raise_on(claim(author), "It is cut off.")
    claim(colleague)
    return Flag.objects.get(), author, colleague, lead_of(campaign)


def unread(member):
    return [(one["reason"], one["text"]) for one in Api(member.person).get("inbox/")["unread"]]


def read_all(member):
    api = Api(member.person)
    api.post("inbox/read/", keys=[one["key"] for one in api.get("inbox/")["unread"]])


def test_an_answer_reaches_its_annotator_once_and_nobody_else(database):
    flag, author, colleague, lead = flagged()
    api = Api(lead.person)
    for _ in range(2):
        shown = api("PATCH", f"flags/{flag.pk}/", {"answer": " Judge it as it is. ", "version": 0})
    assert (shown["answered_by"]["name"], shown["is_unread"], shown["version"]) == ("lead", True, 1)
    assert unread(author) == [("It is cut off.", "Judge it as it is.")]
    for page in ("", "inbox/", "annotate/", "flags/", f"flags/{flag.pk}/"):
        text = client_of(colleague.person).get(AT + page).text
        assert ("cut off" in text, "as it is." in text) == (False, False), page
    read_all(author)
    assert (unread(author), api.get(f"flags/{flag.pk}/")["is_unread"]) == ([], False)
    assert "Judge it as it is." in client_of(author.person).get(f"{AT}inbox/").text
    assert [len(api.rows(f"flags/?state={state}")) for state in ("open", "resolved")] == [1, 0]


def test_a_changed_answer_is_shown_again_even_if_the_old_one_is_confirmed_late(sqlite):
    flag, author, _, lead = flagged()
    flags.handle(flag, by=lead, answer="Skip it.")
    [old] = inbox.unread(author)
    flags.handle(flag, by=lead, answer="Do not skip it.")
    inbox.confirm(author, [old.key])
    assert unread(author) == [("It is cut off.", "Do not skip it.")]
    flags.handle(flag, by=lead, answer="")
    assert unread(author) == []


def test_resolving_and_reopening_are_logged_and_do_not_repeat_the_answer(sqlite):
    flag, author, _, lead = flagged()
    flags.handle(flag, by=lead, answer="Thanks.", is_resolved=True)
    read_all(author)
    flags.handle(flag, by=lead, is_resolved=False)
    assert (unread(author), Flag.objects.get().resolved_by) == ([], None)
    assert [action for _, action in log() if "flag" in action] == [
        f"{act} a flag of" for act in ("Answered", "Resolved", "Reopened")
    ]


def test_a_stale_page_overwrites_nothing_and_keeps_what_was_typed(sqlite):
    flag, _, _, lead = flagged()
    flags.handle(flag, by=lead_of(lead.campaign, "second"), answer="Theirs.", is_resolved=True)
    sent = {"answer": "Mine.", "state": "resolved", "version": 0, "next": "//elsewhere.invalid/"}
    client, path = client_of(lead.person), f"{AT}flags/{flag.pk}/"
    page = client.post(path, sent)
    assert (page.status_code, Flag.objects.get().answer) == (400, "Theirs.")
    assert all(words in page.text for words in ("Theirs.", "Mine.</textarea>", 'value="1"'))
    assert client.post(path, sent | {"version": 1}).url == f"{AT}flags/"
    assert Flag.objects.get().answer == "Mine."
    late = {"answer": "Late.", "version": 1}
    assert Api(lead.person).refusal("PATCH", f"flags/{flag.pk}/", late)[0] == 409


def test_of_two_leads_who_answer_at_once_one_is_told(database):
    flag, _, _, lead = flagged()

    def answering(by):
        def act():
            try:
                return flags.handle(flag, by=by, answer=by.name, version=0) or by.name
            except Conflict:
                return None

        return act

    outcomes = at_once(answering(lead), answering(lead_of(lead.campaign, "second")))
    assert list(filter(None, outcomes)) == [Flag.objects.get().answer]


@pytest.mark.parametrize("text", ["x" * 2001, "a\x00b"])
def test_an_answer_that_cannot_be_stored_is_refused(database, text):
    flag, _, _, lead = flagged()
    assert Api(lead.person).refusal("PATCH", f"flags/{flag.pk}/", {"answer": text})[0] == 400
    sent = {"answer": text, "state": "open", "version": 0}
    assert client_of(lead.person).post(f"{AT}flags/{flag.pk}/", sent).status_code == 400


def test_the_same_words_are_a_new_flag_only_after_the_first_is_done_with(sqlite):
    flag, author, _, lead = flagged()
    flags.handle(flag, by=lead, answer="Fixed.", is_resolved=True)
    flags.raise_on(flag.assignment, "It is cut off.")  # a late retry
    assert Flag.objects.count() == 1
    read_all(author)
    flags.raise_on(flag.assignment, "It is cut off.")
    assert [one.is_resolved for one in Flag.objects.order_by("pk")] == [True, False]


def test_a_closed_campaign_s_flag_is_still_answered_and_read(sqlite):
    flag, author, _, lead = flagged()
    lifecycle.move(lead.campaign, "close")
    Api(lead.person)("PATCH", f"flags/{flag.pk}/", {"answer": "Noted.", "is_resolved": True})
    assert unread(author) == [("It is cut off.", "Noted.")]


def test_adjudicating_resolves_only_the_flags_that_were_on_the_page(sqlite):
    flag, _, colleague, lead = flagged()
    task, client = flag.assignment.task, client_of(lead.person)
    assert f'name="last_flag" value="{flag.pk}"' in client.get(f"{AT}disputes/{task.pk}/").text
    flags.raise_on(colleague.assignments.get(), "And garbled.")
    client.post(f"{AT}disputes/{task.pk}/", {"last_flag": flag.pk})
    assert [one.resolved_by for one in Flag.objects.order_by("pk")] == [lead, None]
    assert [(one.open_flags, one.is_settled) for one in disputes.queue(lead.campaign)] == [
        (1, False)
    ]


def test_a_set_whose_only_flag_is_resolved_leaves_the_disputes(sqlite):
    flag, _, _, lead = flagged()
    flags.handle(flag, by=lead, is_resolved=True)
    assert disputes.queue(lead.campaign) == []


@pytest.mark.parametrize("tag", ["Source withdrawn", "Task replaced by a correction"])
def test_a_flag_outlives_its_task_until_it_is_answered(sqlite, tag):
    flag, author, _, lead = flagged()
    if tag == "Source withdrawn":
        corrections.withdraw(lead.campaign)
    else:
        corrections.correct(lead.campaign, "The whole source.", "redo")
    client, api = client_of(lead.person), Api(lead.person)
    assert [line["text"] for line in api.rows("/waiting/")] == ["1 flag is open."]
    assert disputes.queue(lead.campaign) == []
    for page in ("flags/", f"flags/{flag.pk}/", f"sources/{flag.assignment.task.document_id}/"):
        text = client.get(AT + page).text
        assert ("It is cut off." in text, tag in text) == (True, True), page
    api("PATCH", f"flags/{flag.pk}/", {"answer": "Fixed.", "is_resolved": True})
    assert (unread(author), api.rows("/waiting/")) == ([("It is cut off.", "Fixed.")], [])
    [row] = corrections.exported(lead.campaign, "flags")
    assert (row["gold_use"] in tag.split(), "source_version" in row) == (True, False)


def test_an_annotator_s_list_does_not_give_a_hidden_source_away(sqlite):
    flag, author, _, _ = flagged()
    client = client_of(author.person)
    assert "Source 0." not in client.get(f"{AT}inbox/").text
    reveal(flag.assignment)
    assert "Source 0." in client.get(f"{AT}inbox/").text


@pytest.mark.parametrize("kind", KINDS)
def test_a_flag_shows_wherever_its_item_does(sqlite, kind):
    site = world.build(kind, "<b>odd</b>")
    lead = client_of(Member.objects.get(campaign__slug="pilot", role="lead").person)
    flag = Flag.objects.get()
    task, owner = flag.assignment.task_id, flag.assignment.member
    flags.handle(flag, by=lead_of(owner.campaign), answer="<i>Noted</i>")
    in_full, lists = ["flags/", f"flags/{flag.pk}/", f"annotators/{owner.pk}/"], ["documents/"]
    in_full.append(f"sources/{flag.assignment.task.document_id}/")
    if kind == TRANSLATED:
        pk = site.parameters["translation"]["pk"]
        in_full += [f"translations/{pk}/review/", f"statistics/chats/{pk}/"]
        lists += ["results/", "statistics/"]
        shown = Api(lead_of(owner.campaign).person).get(f"translations/{pk}/")
        assert [one["answer"] for one in shown["flags"]] == ["<i>Noted</i>"]
    else:
        in_full += [f"sets/{task}/", f"disputes/{task}/", f"gold/{task}/"]
        lists += ["sets/", "disputes/"]
    for page in in_full:
        text = lead.get(AT + page).text
        assert ("<i>Noted</i>" in text, "<i>Noted</i>" in unescape(text)) == (False, True), page
    for page in lists:
        assert lead.get(AT + page).text.count("1 open flag<") == 1, page


def test_the_export_has_pseudonyms_and_keeps_formulas_as_text(sqlite):
    flag, author, _, lead = flagged()
    flags.handle(flag, by=lead, answer="=1+1", is_resolved=True)
    table = kinds.of(lead.campaign).tables(lead.campaign)["flags"]
    [row] = map(json.loads, table.lines(lead.campaign, "jsonl"))
    columns = ("document", "annotator", "reason", "answer", "answered_by", "resolved")
    assert [row[name] for name in columns] == [
        *("0", author.pseudonym, "It is cut off.", "=1+1", lead.pseudonym, True)
    ]
    named = Api(lead.person).download("export/flags.csv?pseudonyms=false")
    [row] = csv.DictReader(io.StringIO(named))
    assert (row["annotator"], row["answer"]) == ("ann-0", "'=1+1")


def test_erasing_a_person_takes_their_name_from_answers_and_notices(sqlite):
    campaign = campaign_of()
    asha, lead = members.add(campaign, "asha"), lead_of(campaign)
    flags.raise_on(answer(claim(asha)), "Odd.")
    flags.handle(Flag.objects.get(), by=lead, answer="Thanks, Asha.")
    notices.post("Asha found a fault.", by=lead)
    erasing.erase(asha.person, by=None)
    client = client_of(lead.person)
    pages = [client.get(AT + page).text for page in ("flags/", "notices/", "log/")]
    assert not any("asha" in page.lower() for page in pages)
    assert ("Thanks, [withheld]." in pages[0], asha.pseudonym in pages[0]) == (True, True)
