import pytest

from annotation.accounts import members
from annotation.models import Answer
from annotation.quality.exclusion import preview
from tests.support.study import (
    answer,
    answer_everything,
    campaign_of,
    claim,
    counted,
    pass_minutes,
    team,
)


@pytest.fixture
def people(database):
    """Three judge three sets. On the first, the last of them casts the deciding no."""
    campaign = campaign_of(3, overlap=3, texts=["Only."])
    people = team(campaign, 4)
    answer_everything(people[0])
    answer(claim(people[1]), content=False)
    answer_everything(people[1])
    for _ in range(2):
        answer(claim(people[2]), content=False)
    return people


def test_the_preview_names_the_verdicts_that_rest_on_the_vote_and_changes_nothing(people):
    before = counted(people[2].campaign)
    shown = preview(people[2])
    assert (shown.answers, shown.undecided, shown.in_doubt) == (2, 6, 1)
    [change] = shown.changes
    assert change.question == "Main idea"
    assert (str(change.before.tally), change.before.verdict) == ("1 yes, 2 no", False)
    assert (str(change.after.tally), change.after.verdict) == ("1 yes, 1 no", None)
    assert counted(people[2].campaign) == before


def test_excluding_reopens_just_their_seats_and_undoing_returns_those_still_free(people):
    *_, careless, newcomer = people
    campaign, rows = careless.campaign, Answer.objects.count()
    for _ in range(2):
        members.remove(careless, keep_votes=False, reason="Says no to everything.")
    assert [len(names) for names in counted(campaign).values()] == [2, 2, 2]
    assert Answer.objects.count() == rows

    answer(claim(newcomer))
    shown = preview(careless)
    assert (shown.answers, shown.left_out, shown.decided) == (1, 1, 3)
    members.restore(careless)
    assert [names[2:] for names in counted(campaign).values()] == [["ann-3"], ["ann-2"], []]
    entries = campaign.audit_entries.filter(member=careless, action__in=["Excluded", "Restored"])
    assert [entry.detail for entry in entries.order_by("pk")] == ["Says no to everything.", ""]


def test_the_preview_knows_that_a_late_answer_takes_the_seat_and_turns_a_verdict(sqlite):
    campaign = campaign_of(overlap=1, texts=["Only."])
    late, careless = team(campaign, 2)
    held = claim(late)
    pass_minutes(60)
    answer(claim(careless), truthful=False)
    answer(held)
    shown = preview(careless)
    assert (shown.late_answers, shown.undecided) == (1, 0)
    assert [(c.before.verdict, c.after.verdict) for c in shown.changes] == [(False, True)]
    members.remove(careless, keep_votes=False)
    assert counted(campaign) == {"0": ["ann-0"]}


def test_the_log_says_who_did_it_and_forgets_an_anonymised_name(sqlite, signed_in):
    campaign = campaign_of()
    [member] = team(campaign, 1)
    lead = members.add(campaign, "the-lead", role="lead")
    client = signed_in(lead)
    for act in ("pause", "resume", "exclude", "restore", "anonymise"):
        assert (
            client.post(f"/campaigns/pilot/annotators/{member.pk}/{act}/", follow=True).status_code
            == 200
        )
    done = campaign.audit_entries.filter(actor=lead.person).order_by("pk")
    assert [e.action for e in done] == ["Paused", "Resumed", "Excluded", "Restored", "Anonymised"]
    log = client.get("/campaigns/pilot/log/").text
    assert (member.pseudonym in log, "ann-0" in log) == (True, False)
    assert client.post(f"/campaigns/pilot/annotators/{lead.pk}/exclude/").status_code == 404
