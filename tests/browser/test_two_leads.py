"""Pages that were left open while someone else saved, and other slips of a lead's hand."""

import pytest
from playwright.sync_api import expect

from annotation.accounts import members
from annotation.models import AuditEntry, Campaign, Ruling
from annotation.prolific import studies
from tests.browser.pages import PHONE, assert_accessible
from tests.support.gold import make_gold, right_answers
from tests.support.study import answer, campaign_of, claim


@pytest.fixture
def campaign(sqlite):
    return campaign_of(2, overlap=1)


@pytest.fixture
def tabs(campaign, sign_in, address):
    pages = [sign_in(members.add(campaign, name, role="lead")) for name in ("one", "other")]

    def open_twice(path):
        for page in pages:
            page.goto(f"{address}/campaigns/pilot/{path}")
        return pages

    return open_twice


def save(*pages):
    for page in pages:
        page.get_by_role("button", name="Save").click()
        expect(page.locator(".notice.calm[role=status]")).to_be_visible()


def choose(page, key, value):
    candidate, question = key
    page.locator(f'[name="{question}-{candidate}"][value="{value}"]').check()


def test_each_leads_change_survives_the_others(campaign, tabs):
    task = campaign.tasks.first()
    first, second, *_ = right_answers(task)
    one, other = tabs(f"disputes/{task.pk}/")
    choose(one, first, 0)
    choose(other, second, 1)
    save(one, other)
    assert Ruling.standing([task]) == {first: 0, second: 1}

    make_gold(campaign, task.document.external_id, "quiz")
    one, other = tabs(f"gold/{task.pk}/")
    choose(one, first, "")
    one.get_by_label("Hidden check").check()
    choose(other, second, 1)
    save(one, other)
    stored = {(row.candidate_id, row.question): row.value for row in task.gold_answers.all()}
    assert stored == {key: v for key, v in right_answers(task).items() if key != first} | {
        second: 1
    }
    assert campaign.tasks.get(pk=task.pk).gold_use == "check"

    one, other = tabs("gold/")
    one.get_by_label("Pause anyone below").fill("57")
    other.get_by_label("Hidden checks, in").fill("20")
    save(one, other)
    assert Campaign.objects.values_list("pause_below", "check_rate").get() == (0.57, 0.2)

    one, other = tabs("prolific/")
    one.get_by_label("Take participants").check()
    one.get_by_label("Completed").fill("D0NE")
    other.get_by_label("Tasks for each").fill("9")
    save(one, other)
    wanted = {"is_on": True, "completed_code": "D0NE", "quota": 9}
    assert wanted.items() <= studies.current(Campaign.objects.get()).items()


def test_new_gold_can_start_from_yes_and_a_double_click_saves_it_once(campaign, tabs):
    task = campaign.tasks.first()
    first, *rest = right_answers(task)
    page, _ = tabs(f"gold/{task.pk}/")
    choose(page, first, 0)
    page.get_by_role("button", name="Set all unscored answers to yes").click()
    page.get_by_placeholder("Reason").first.fill("Too short.")
    page.get_by_label("Entry quiz").check()
    page.get_by_role("button", name="Save as gold").dblclick(delay=20)
    expect(page.get_by_text("is saved as gold")).to_have_count(1)
    assert sorted(task.gold_answers.values_list("value", flat=True)) == [0] + [1] * len(rest)
    assert AuditEntry.objects.filter(action__contains="gold").count() == 1


def test_long_names_and_reasons_stay_inside_the_page(campaign, sign_in, address):
    assignment = claim(members.add(campaign, "W" * 150))
    answer(assignment)
    assignment.flags.create(reason="x" * 300)
    page = sign_in(members.add(campaign, "lead", role="lead"), **PHONE)
    task = assignment.task_id
    for path in ("", f"disputes/{task}/", f"sets/{task}/", "people/", "log/", "annotators/"):
        page.goto(f"{address}/campaigns/pilot/{path}")
        assert_accessible(page)
    assert page.get_by_role("rowheader").bounding_box()["width"] < PHONE["viewport"]["width"]
