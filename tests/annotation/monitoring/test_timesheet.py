"""Each expected figure is counted by hand from the texts and times here."""

import csv
import io
from datetime import UTC, datetime

import pytest

from annotation import engine
from annotation.accounts import members
from annotation.accounts.erasure import erasing
from annotation.engine import leases
from annotation.engine.sources import reveal
from annotation.models import Assignment, Campaign, Person, Review, Revision, Translation
from tests.support import preference, rating, study
from tests.support.corrections import correct, restore, withdraw
from tests.support.gold import answer_well, make_gold
from tests.support.people import client_of
from tests.support.translation import campaign_of_chats, review, translate

pytestmark = pytest.mark.usefixtures("database")


def get(campaign, route, **query):
    lead = campaign.members.filter(role="lead").first() or members.add(campaign, "l", role="lead")
    return client_of(lead.person).get(route.format(campaign.slug), query)


def sheet(campaign, *columns, **query):
    """Those columns of the CSV, by name."""
    reply = get(campaign, "/campaigns/{}/annotators/timesheet.csv", **query)
    rows = csv.DictReader(io.StringIO(reply.getvalue().decode("utf-8-sig")))
    return {row["name"]: " ".join(row[column] for column in columns) for row in rows}


def submit(assignment, seconds, at=None, revision=None, **votes):
    assignment = Assignment.objects.get(pk=assignment.pk)
    reveal(assignment)
    payload = study.answers(assignment.shown_order, **votes)
    timing = None if seconds is None else engine.Timing(0, seconds)
    done = study.submit(assignment, payload, timing=timing, revision=revision)
    if at:
        moment = datetime.fromisoformat(at).replace(tzinfo=UTC)
        Revision.objects.filter(assignment=done, number=revision or 1).update(created_at=moment)
        Assignment.objects.filter(pk=done.pk, revision_number=1).update(submitted_at=moment)
    return done


def work(member, seconds, at=None):
    return submit(study.claim(member), seconds, at)


@pytest.fixture
def campaign(database):
    return study.campaign_of(4)  # "Source 0.", "Short." and "Rather longer.": five words


@pytest.fixture
def member(campaign):
    return members.add(campaign, "one")


@pytest.mark.parametrize(
    ("zone", "last_moment", "first_moment"),
    [
        ("", "2025-03-30 23:59:59.999999", "2025-03-31 00:00"),
        ("asia/kolkata", "2025-03-30 18:29:59.999999", "2025-03-30 18:30"),
        ("Europe/Berlin", "2025-03-30 21:59:59.999999", "2025-03-30 22:00"),  # a day of 23 hours
    ],
)
def test_adjoining_periods_meet_at_midnight(campaign, member, zone, last_moment, first_moment):
    work(member, 10.4, last_moment)
    work(member, 20.4, first_moment)

    def between(first, last):
        days = {"first_day": first, "last_day": last, "time_zone": zone}
        return sheet(campaign, "tasks", "words", "active_seconds", **days)

    assert between("2025-03-30", "2025-03-30") == between("", "2025-03-30") == {"one": "1 5 10"}
    assert between("2025-03-31", "2025-03-31") == between("2025-03-31", "") == {"one": "1 5 20"}
    assert between("2025-03-30", "2025-03-31") == {"one": "2 10 30"}
    assert between("2025-04-01", "") == {}


def test_a_correction_adds_only_its_own_time_in_its_own_period(campaign, member):
    first = work(member, 100, "2025-03-31 12:00")
    submit(first, 100)  # a retry
    submit(first, 130, "2025-04-01 12:00", revision=2, content=False)
    submit(first, 135, "2025-04-02 12:00", revision=3, truthful=False)
    submit(first, 20, "2025-04-03 12:00", revision=4)  # from a page that knew less
    submit(first, None, "2025-04-03 13:00", revision=5, content=False)
    columns = ("tasks", "words", "corrections", "active_seconds")
    assert sheet(campaign, *columns, last_day="2025-03-31") == {"one": "1 5 0 100"}
    assert sheet(campaign, *columns, first_day="2025-04-01") == {"one": "0 0 4 35"}


@pytest.mark.parametrize(
    ("rate", "per", "amount"),
    [
        ("1.005", "task", "1.01"),  # a float would give 1.00
        ("0.0125", "word", "0.06"),
        ("300", "hour", "100.00"),  # and not 0.33 hours
        ("0.015", "hour", "0.01"),
        ("-0", "", "0.00"),
        ("", "hour", ""),
    ],
)
def test_an_amount_is_exact_until_its_one_rounding(campaign, member, rate, per, amount):
    work(member, 1200)
    assert sheet(campaign, "active_hours", "amount", rate=rate, per=per) == {
        "one": f"0.33 {amount}"
    }


def test_gold_and_late_answers_are_work_and_skips_are_not(database):
    campaign = study.campaign_of(3, overlap=1)
    make_gold(campaign, "0", "quiz")
    late, other = members.add(campaign, "late"), members.add(campaign, "other")
    for one in (late, other):
        answer_well(study.claim(one))
    held = study.claim(late)
    study.pass_minutes(60)
    leases.expire_leases()
    work(other, 1)
    leases.skip(study.claim(other))
    assert not submit(held, 1).has_seat
    assert sheet(campaign, "tasks", "gold_tasks") == {"late": "2 1", "other": "2 1"}


def test_removed_people_keep_their_work_and_lose_their_names_as_promised(campaign):
    people = excluded, anonymised, erased = study.team(campaign, 3)
    for one in people:
        work(one, 1)
    members.remove(excluded, keep_votes=False)
    members.remove(anonymised, keep_votes=True)
    erasing.erase(erased.person, by=None)
    assert sheet(campaign, "standing", "tasks") == {
        "ann-0": "Excluded 1",
        anonymised.pseudonym: "Anonymised 1",
        erased.pseudonym: "Anonymised 1",
    }


def test_imported_and_simulated_votes_are_nobodys_work(campaign, member):
    work(member, 1)
    work(members.add(campaign, "voter"), 1)
    campaign.members.filter(person__username="voter").update(origin="imported", outside_id="voter")
    assert sheet(campaign, "tasks") == {"one": "1"}
    Campaign.objects.update(is_simulated=True)
    assert sheet(campaign, "tasks") == {}


def test_a_chat_that_is_sent_back_counts_once_and_each_review_counts(database):
    campaign = campaign_of_chats(["Host: Come at 5 😂\nGuest: Yes"], trial_size=1)
    translator, reviewer = members.add(campaign, "t"), members.add(campaign, "r", role="reviewer")
    first = translate(study.claim(translator))
    review(Translation.objects.get(), reviewer, send_back=True, note="Less English")
    translate(first, ["5 baje aana 😂", "Haan"], revision=2)
    review(Translation.objects.get(), reviewer, texts=["5 baje aao 😂", "Haan", "Guest aayega."])
    columns = ("tasks", "words", "corrections", "reviews", "amount")
    rates = {"rate": "2", "per": "word", "review_rate": "7.5"}
    # Five words in the turns, and four in "The guest is coming."
    assert sheet(campaign, *columns, **rates) == {"t": "1 9 1 0 18.00", "r": "0 0 0 2 15.00"}
    Review.objects.filter(decision="returned").update(created_at=datetime(2025, 1, 1, tzinfo=UTC))
    assert sheet(campaign, "reviews", last_day="2025-01-01") == {"r": "1"}


@pytest.mark.parametrize("choice", ["keep", "redo"])
def test_each_answer_has_the_words_of_the_version_that_it_first_saw(database, choice):
    campaign = study.campaign_of(1)
    before, after = study.team(campaign, 2)
    first = work(before, 10)
    correct(campaign, "A much longer source.", choice)
    work(after, 20)
    payload = study.answers(first.shown_order, content=False)
    study.submit(first, payload, revision=2, source_version=2)
    paid = {"ann-0": "1 5 10", "ann-1": "1 7 20"}
    assert sheet(campaign, "tasks", "words", "active_seconds") == paid
    withdraw(campaign)
    assert sheet(campaign, "tasks", "words", "active_seconds") == paid
    restore(campaign)
    assert sheet(campaign, "tasks", "words", "active_seconds") == paid


def test_a_chat_is_paid_as_it_was_translated_and_again_when_it_is_redone(database):
    campaign = campaign_of_chats(["Host: Come at 5\nGuest: Yes"])
    translator, hinglish = members.add(campaign, "t"), ["5 baje aana", "Haan"]
    translate(study.claim(translator), hinglish)
    # Four words in the turns, and four in "The guest is coming."
    correct(campaign, "Host: Please do come at 5\nGuest: Yes", "keep", summary="He comes.")
    correct(campaign, "Host: Please do come here at 5\nGuest: Yes", "keep")
    assert sheet(campaign, "tasks", "words") == {"t": "1 8"}
    correct(campaign, "Host: Leave at 5\nGuest: Yes", "redo")
    begun = study.claim(translator)
    withdraw(campaign)
    assert not translate(begun, hinglish).has_seat
    assert sheet(campaign, "tasks", "words") == {"t": f"2 {8 + 4 + 2}"}


def test_equal_summaries_are_read_once(database):
    campaign = study.campaign_of(texts=("Same text.", "Same text.", "Other."))
    study.answer_everything(members.add(campaign, "one"))
    assert sheet(campaign, "words") == {"one": "5"}


def test_a_rated_chat_has_the_words_of_its_turns_and_summaries(database):
    texts = {"good": "They go by taxi.", "poor": "No train."}
    campaign = rating.campaign_of(
        texts=texts, dialogue="Host: The train is late\nGuest: Take a taxi"
    )
    rating.rate_everything(campaign, "one")
    assert sheet(campaign, "tasks", "words") == {"one": "1 13"}


def test_a_source_counts_again_for_each_pair(database):
    texts = {"a": "One.", "b": "Two words.", "c": "Now three words."}
    campaign = preference.campaign_of(texts=texts)
    preference.choose_everything(campaign, "one", list(texts))
    source = len(campaign.corpus.documents.get().source.split())
    assert sheet(campaign, "tasks", "words") == {"one": f"3 {3 * source + 3 + 4 + 5}"}


def test_the_api_gives_money_as_text_and_totals_the_rounded_amounts(campaign):
    for one in study.team(campaign, 2):
        work(one, 5400)
    found = get(campaign, "/api/v1/campaigns/{}/timesheet/", rate="1.005").json()
    assert [line["amount"] for line in found["lines"]] == ["1.01", "1.01"]
    assert (found["total_amount"], found["total"]["active_hours"]) == ("2.02", "3.00")
    file = get(campaign, "/api/v1/campaigns/{}/timesheet.csv", first_day="2025-01-01")
    assert "pilot-timesheet-from-2025-01-01.csv" in file["Content-Disposition"]


def test_a_very_long_submit_is_included_and_pointed_out(campaign, member):
    work(member, 7200)
    work(member, 7201)
    assert sheet(campaign, "active_seconds", "long_submits") == {"one": "14401 1"}
    assert "one, 1 submit." in get(campaign, "/campaigns/{}/annotators/timesheet/").text


def test_a_name_is_no_formula(campaign, member):
    work(member, 1)
    Person.objects.filter(pk=member.person_id).update(username="=1+1")
    assert list(sheet(campaign)) == ["'=1+1"]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({"first_day": "03/04/2025"}, "Write the day as"),
        ({"last_day": "9999-12-31"}, "The year must be"),
        ({"first_day": "2025-02-02", "last_day": "2025-02-01"}, "before the first"),
        ({"time_zone": "India"}, "no such time zone"),
        ({"rate": "-1"}, "greater than or equal to 0"),
        ({"rate": "NaN"}, "Enter a number"),
        ({"rate": "1e30"}, "no more than 13 digits"),
        ({"per": "day"}, "valid choice"),
    ],
)
def test_a_bad_option_is_refused_with_its_cause(campaign, query, cause):
    for route in ("/campaigns/{}/annotators/timesheet.csv", "/api/v1/campaigns/{}/timesheet/"):
        reply = get(campaign, route, **query)
        assert (reply.status_code, cause in reply.text) == (400, True)
