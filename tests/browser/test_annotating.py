import pytest
from playwright.sync_api import expect

from annotation import engine
from annotation.accounts import members
from annotation.models import Assignment, Flag, Revision
from annotation.questions.votes import by_task
from annotation.setup import campaigns
from tests.browser.pages import (
    ALL_YES,
    ONE_NO,
    PHONE,
    assert_accessible,
    expect_answered,
    press,
    ready,
    reveal,
    shown_answers,
    shown_texts,
)
from tests.support.models import SENTENCES
from tests.support.study import answer, claim, corpus_of, pass_minutes, record, team

# As long as the longest sources and candidates of the paper's data.
SOURCE = " ".join(SENTENCES[:3]).replace(". ", "; ")  # one sentence, or it would be an article
TEXTS = [
    f"Council votes to close corroded harbour bridge to all cars for {n} years." for n in range(7)
]
SUBMIT = "**/submit/"


@pytest.fixture
def campaign(sqlite):
    corpus = corpus_of([record(n, SOURCE, TEXTS) for n in range(3)])
    return campaigns.create("pilot", kind="admissibility", corpus=corpus, overlap=1)


@pytest.fixture
def member(campaign):
    return members.add(campaign, "annotator")


@pytest.fixture
def page(sign_in, member):
    page = sign_in(member)
    reveal(page)
    return page


def stored(campaign):
    """The first task's counted votes, in the order shown and the notation of `shown_answers`."""
    _, judged = next(by_task(campaign))
    votes = [(v.metadata.shown_order.index(j.judged_as), v) for j in judged for v in j.votes]
    marks = [vote.answers.values() for _, vote in sorted(votes)]
    return " ".join("".join("ny"[mark] for mark in row) for row in marks)


def test_the_source_is_not_sent_and_nothing_can_be_answered_until_it_is_asked_for(
    sign_in, new_page, member
):
    page, replies = new_page(), []
    page.on("response", lambda reply: reply.ok and replies.append(reply))
    sign_in(member, page)
    expect(page.locator("#reveal")).to_be_focused()
    press(page, "y", "a")
    assert shown_answers(page) == " ".join(["---"] * 7)
    assert any(TEXTS[0] in reply.text() for reply in replies)
    assert not any("city council" in reply.text() for reply in replies)


def test_a_clean_set_of_seven_takes_nine_keys_and_is_timed(page, campaign):
    press(page, *"aaaaaaa", "Enter")  # after the Space that revealed it
    expect_answered(page, 1)
    assert stored(campaign) == ALL_YES
    done = Assignment.objects.get(state="submitted")
    assert min(done.reading_seconds, done.answering_seconds) > 0


def test_keys_answer_move_and_correct_and_only_the_last_choice_is_stored(page, campaign):
    press(page, *"ynyan", "Backspace", "Backspace", "n")
    assert shown_answers(page).startswith("yny yyn --- ")
    press(page, "ArrowUp", "ArrowLeft", "ArrowRight", "n", "ArrowDown", "ArrowDown", "y", "Enter")
    expect(page.get_by_role("status")).to_have_text("14 answers are missing.")
    press(page, *"aaaaa", "n", "a")  # past the end, keys change nothing
    last = page.locator(".answer").last
    last.get_by_label("Yes").click()
    last.get_by_label("No").click()
    press(page, "Enter")
    expect_answered(page, 1)
    assert stored(campaign) == "yny nyn yyy yyy yyy yyy yyn"


def test_yes_to_all_keeps_a_no_just_given_and_filling_a_gap_overwrites_nothing(page):
    press(page, "ArrowRight", *"nya", *"yna", "ArrowUp", "ArrowUp", "ArrowUp", *"nn")
    assert shown_answers(page).startswith("nny yyy yny n-- ")


def test_keys_typed_while_the_source_is_on_its_way_are_not_dropped(sign_in, member):
    page, held = sign_in(member), []
    page.route("**/reveal/", lambda route: held.append(route))
    expect(page.locator("#reveal")).to_be_focused()
    press(page, "Space", *"nyy")
    held[0].continue_()
    ready(page)
    assert shown_answers(page).startswith("nyy --- ")


def test_a_doubled_enter_does_not_reveal_the_next_source(sign_in, new_page, member):
    page = new_page()
    page.clock.set_fixed_time("2030-01-01")
    reveal(sign_in(member, page))
    press(page, *"aaaaaaa", "Enter")
    expect(page.locator("#reveal")).to_be_focused()
    press(page, "Enter", "y")
    expect(page.get_by_role("status")).to_have_text("Show the source first.")


def test_someone_whose_begun_task_went_to_others_is_told(page, campaign):
    press(page, "a")
    pass_minutes(11)
    answer(claim(*team(campaign, 1)))
    page.reload()
    expect(page.get_by_role("status")).to_contain_text("went to others")


def test_a_flag_raised_offline_blocks_nothing_and_arrives_after_a_reload(page):
    page.route("**/flag/", lambda route: route.abort())
    press(page, "f", *"odd", "Enter")
    ready(page)
    press(page, "n")
    page.reload()
    page.unroute("**/flag/")
    expect(page.get_by_role("status")).to_contain_text("Flagged")
    assert (Flag.objects.get().reason, shown_answers(page)[:3]) == ("odd", "n--")


def test_held_and_modified_keys_answer_nothing(page):
    press(page, "Alt+y", "Control+y", "Meta+n")
    for _ in range(5):
        page.keyboard.down("a")
    assert shown_answers(page).startswith("yyy --- ")


@pytest.mark.parametrize("with_guidelines", [False, True])
def test_everything_fits_a_laptop_screen(page, with_guidelines):
    page.set_viewport_size({"width": 1366, "height": 768 if with_guidelines else 660})
    press(page, *"g" * with_guidelines)
    expect(page.get_by_text("Worked examples")).to_be_visible(visible=with_guidelines)
    for box in ("html", ".source"):
        assert page.locator(box).evaluate("box => box.scrollHeight <= box.clientHeight")


def test_answers_and_order_survive_a_reload(page):
    press(page, *"yna")
    press(page, *"ny")
    before = shown_texts(page), shown_answers(page)
    page.reload()
    ready(page)
    assert (shown_texts(page), shown_answers(page)) == before
    press(page, "n")
    assert shown_answers(page).startswith("yny nyn --- ")


def test_a_dropped_request_and_then_a_dropped_reply_give_one_answer(page, campaign):
    held = []
    page.route(SUBMIT, lambda route: held.append(route))
    for reaches_the_server in (False, True):
        with page.expect_request(SUBMIT):
            press(page, *(() if reaches_the_server else (*"aaaaaaa", "Enter")))
        expect(page.get_by_role("status")).to_have_text("Saving…")
        route = held.pop()
        if reaches_the_server:
            assert route.fetch().ok
        assert Revision.objects.count() == reaches_the_server
        route.abort()
    page.unroute(SUBMIT)
    expect(page.get_by_role("status")).to_have_text("✓ Saved.")
    assert (stored(campaign), Revision.objects.count()) == (ALL_YES, 1)


def test_an_answer_submitted_offline_is_sent_when_the_page_is_next_opened(page, campaign):
    context, url = page.context, page.url
    context.set_offline(True)
    press(page, *"nyyaaaaaa", "Enter")
    expect(page.get_by_text("cannot be reached")).to_be_visible()
    page.close()
    pass_minutes(60)
    engine.expire_leases()
    context.set_offline(False)
    again = context.new_page()
    again.goto(url)
    expect_answered(again, 1)
    assert stored(campaign) == ONE_NO


def test_nothing_is_lost_when_the_login_expires(page, sign_in, member, campaign):
    press(page, *"nyyaaaaaa")
    page.context.clear_cookies()
    press(page, "Enter")
    expect(page.get_by_text("no longer signed in")).to_be_visible()
    assert_accessible(page)
    sign_in(member, page.context.new_page())
    expect_answered(page, 1)
    assert (stored(campaign), Revision.objects.count()) == (ONE_NO, 1)


def test_a_tab_never_works_under_the_name_of_whoever_signed_in_later(page, sign_in, campaign):
    other = sign_in(members.add(campaign, "other"), page.context.new_page())
    reveal(other)
    press(page, *"aaaaaaa", "Enter")
    expect(page.get_by_text("no longer signed in as annotator")).to_be_visible()
    assert "y" not in shown_answers(other)
    assert not Revision.objects.exists()


def test_a_second_tab_follows_the_first(page):
    second = page.context.new_page()
    second.goto(page.url)
    ready(second)
    press(page, *"aaaaaaa")
    expect(second.locator(".answer :checked")).to_have_count(21)
    press(page, "Enter")
    expect_answered(second, 1)
    assert Revision.objects.count() == 1


def test_different_answers_from_another_device_are_put_to_the_person(page, campaign):
    answer(Assignment.objects.get())
    press(page, *"nyyaaaaaa", "Enter")
    expect(page.get_by_text("answered this differently")).to_be_visible()
    ready(page)
    assert (shown_answers(page), stored(campaign)) == (ONE_NO, ALL_YES)
    press(page, "ArrowDown", "Enter")
    expect(page.locator("#reveal")).to_be_focused()  # the next task; the count was 1 already
    assert stored(campaign) == ONE_NO


def test_the_last_answer_can_be_corrected_without_losing_the_current_one(page, campaign):
    press(page, *"aaaaaaa", "Enter")
    reveal(page)
    press(page, "n", "b")
    expect(page.get_by_text("correcting your last answer")).to_be_visible()
    ready(page)
    assert shown_answers(page) == ALL_YES
    press(page, "n", "g", "Escape")  # which closes the guidelines, not the correction
    page.reload()
    ready(page)
    expect_answered(page, 1)
    press(page, "Enter")
    expect(page.get_by_text("You are correcting")).to_be_hidden()
    ready(page)
    assert (stored(campaign), shown_answers(page)[:7]) == (ONE_NO, "n-- ---")


def test_flag_and_skip_take_a_reason_in_which_keys_type(page):
    press(page, "f", *"any", "Space", "Enter")
    expect(page.get_by_role("status")).to_contain_text("Flagged")
    assert (Flag.objects.get().reason, "y" in shown_answers(page)) == ("any", False)
    press(page, "s", "Escape")
    ready(page)
    press(page, "s", *"nay")
    assert_accessible(page)
    press(page, "Enter")
    expect(page.locator("#reveal")).to_be_focused()
    assert Assignment.objects.get(state="skipped").skip_reason == "nay"


@pytest.mark.parametrize(("key", "route"), [("ArrowDown", "renew"), ("y", "draft")])
def test_working_on_a_task_renews_its_lease(sign_in, new_page, member, key, route):
    page = new_page()
    page.clock.install()
    reveal(sign_in(member, page))
    pass_minutes(9)
    before = Assignment.objects.get().lease_ends_at
    page.clock.fast_forward("09:00")
    with page.expect_response(f"**/{route}/"):
        press(page, key)
    assert Assignment.objects.get().lease_ends_at > before


def test_someone_who_must_wait_is_told_how_long_and_then_gets_the_task(
    sign_in, new_page, campaign, member
):
    held = [claim(other) for other in team(campaign, 3)]
    page = new_page()
    page.clock.install()
    sign_in(member, page)
    expect(page.get_by_text("about 10 minutes")).to_be_visible()
    engine.skip(held[0])
    page.clock.fast_forward("00:15")
    expect(page.locator(".candidate")).to_have_count(7)


def test_markup_in_a_task_is_shown_as_text(sign_in, sqlite):
    markup = "<b>हाँ</b> 😂 <script>throw 1</script>"
    corpus = corpus_of([record("a", markup, [markup])])
    campaign = campaigns.create("pilot", kind="admissibility", corpus=corpus)
    page = sign_in(*team(campaign, 1))
    reveal(page)
    assert [*shown_texts(page), page.text_content("#source-text")] == [markup, markup]


@pytest.mark.parametrize("color_scheme", ["light", "dark"])
def test_a_task_can_be_done_by_touch_on_a_phone(sign_in, member, campaign, color_scheme):
    page = sign_in(member, color_scheme=color_scheme, **PHONE)
    page.get_by_role("button", name="Show the source").tap()
    ready(page)
    for button in page.get_by_role("button", name="All yes").all():
        button.tap()
    expect(page.locator("#source-text")).to_be_in_viewport()
    page.locator(".answer").first.get_by_label("No").tap()
    page.evaluate("scrollTo(0, 0)")
    assert_accessible(page)
    page.get_by_role("button", name="Submit").tap()
    expect_answered(page, 1)
    assert stored(campaign) == ONE_NO


@pytest.mark.parametrize("color_scheme", ["light", "dark"])
def test_the_page_passes_axe_before_and_after_the_reveal(sign_in, member, color_scheme):
    page = sign_in(member, color_scheme=color_scheme)
    expect(page.locator("#reveal")).to_be_focused()
    assert_accessible(page)
    reveal(page)
    press(page, *"nyg")
    assert_accessible(page)
