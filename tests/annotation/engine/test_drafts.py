import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotation import engine
from annotation.engine import drafts, edits
from annotation.engine.edits import Seen
from annotation.engine.sources import reveal
from annotation.errors import Conflict
from annotation.kinds.translation import versions
from annotation.models import Assignment, Revision
from corpora.errors import Refusal
from tests.support import study
from tests.support.drafts import fields_of, presented, save, shown, version_of
from tests.support.study import answer, answers, at_once, campaign_of, pass_minutes, team
from tests.support.translation import campaign_of_chats, translate


@pytest.fixture
def chat(database):
    return study.claim(*team(campaign_of_chats(), 1))


@pytest.fixture
def grid(database):
    held = study.claim(*team(campaign_of(2, overlap=1), 1))
    reveal(held)
    return held


def fresh(assignment):
    return Assignment.objects.get(pk=assignment.pk)


def submit(chat, turns, seen):
    return study.submit(fresh(chat), {"turns": turns, "summary": "ok"}, draft=seen)


def discard(assignment, seen):
    edits.discard(fresh(assignment), fields_of(assignment), seen)


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(arrival=st.permutations([1, 2, 2, 3, 4]))
def test_the_later_text_wins_in_whatever_order_one_tabs_saves_arrive(chat, arrival):
    chat.edits.all().delete()
    for sequence in arrival:
        values = save(chat, 0, "kal milte hain"[: 3 * sequence + 2], sequence=sequence)
    assert (values, chat.edits.count()) == (["kal milte hain"], 1)


def test_two_values_for_one_field_are_both_kept_until_one_is_chosen(chat):
    at_once(
        lambda: save(chat, 0, "kal milte", writer="one"),
        lambda: save(chat, 0, "kal aana", writer="two"),
    )
    assert sorted(shown(chat)[0]) == ["kal aana", "kal milte"]
    assert save(chat, 0, "kal milte", writer="one", sequence=2, settled=["kal aana"]) == [
        "kal milte"
    ]


def test_tabs_that_have_seen_each_other_or_use_other_fields_do_not_conflict(chat):
    save(chat, 0, "kal", writer="one")
    assert save(chat, 1, "haan", writer="two") == ["haan"]
    assert save(chat, 0, "kal milte", writer="two", sequence=2, stamp=1) == ["kal milte"]
    assert save(chat, 0, "kal", writer="one") == ["kal milte"]  # a repeat from before


def test_a_submit_is_refused_until_it_has_seen_another_tabs_edit(chat):
    save(chat, 1, "haan ji", writer="laptop")
    with pytest.raises(Conflict):
        submit(chat, ["Aaoge?", "haan"], Seen(0, "phone", 1))
    assert (shown(chat)[1], Revision.objects.count()) == (["haan ji"], 0)
    submit(chat, ["Aaoge?", "haan"], Seen(1, "phone", 2))
    assert shown(chat) == [["Aaoge?"], ["haan"], ["ok"]]
    [kept] = drafts.never_submitted(fresh(chat))
    assert (kept["value"], kept["state"]) == ("haan ji", "replaced")


def test_a_submit_has_seen_its_own_edits_whose_replies_were_lost(chat):
    save(chat, 1, "ha", writer="phone")
    assert submit(chat, ["Aaoge?", "haan"], Seen(0, "phone", 3)).revision_number == 1


def test_a_submit_that_arrives_again_after_a_correction_changes_nothing(chat):
    first = Seen(0, "phone", 1)
    submit(chat, ["Aaoge?", "haan"], first)
    submit(chat, ["Aaoge?", "haan ji"], Seen(version_of(chat), "laptop", 1))
    assert submit(chat, ["Aaoge?", "haan"], first).revision_number == 2
    assert shown(chat)[1] == ["haan ji"]


def test_a_submit_that_names_no_draft_leaves_other_text_on_offer(chat):
    save(chat, 1, "haan ji")
    translate(chat, ["Aaoge?", "haan"])
    assert shown(chat)[1] == ["haan", "haan ji"]
    assert [one.assignment for one in drafts.unfinished(fresh(chat).member)] == [chat.pk]


def test_a_half_typed_text_that_such_a_submit_completes_is_not_left_on_offer(chat):
    save(chat, 1, "haan j")
    translate(chat, ["Aaoge?", "haan ji"])
    assert (shown(chat)[1], drafts.unfinished(fresh(chat).member)) == (["haan ji"], [])


def test_a_submit_that_reuses_a_sequence_number_is_stored_or_refused_but_never_dropped(chat):
    save(chat, 1, "haan")
    discard(chat, Seen(1, "tab", 1))
    with pytest.raises(Conflict, match="higher"):
        submit(chat, ["Aaoge?", "haan"], Seen(1, "tab", 1))
    for revision, text in enumerate(["haan", "haan ji"], start=1):
        stored = submit(chat, ["Aaoge?", text], Seen(version_of(chat), "tab", 1))
        assert stored.revision_number == revision


def test_only_work_done_after_a_skip_is_offered_again(grid):
    save(grid, 0, False)
    engine.skip(fresh(grid))
    save(grid, 0, False)  # a repeat
    assert drafts.unfinished(fresh(grid).member) == []
    save(grid, 1, False, writer="phone")
    assert drafts.unfinished(fresh(grid).member) == [drafts.Unfinished(grid.pk, 2, True)]


def test_a_tabs_save_that_arrives_after_its_own_submit_changes_nothing(chat):
    submit(chat, ["kal milte hain", "haan"], Seen(0, "tab", 2))
    assert save(chat, 0, "kal milte", writer="tab", sequence=1) == ["kal milte hain"]
    assert drafts.unfinished(fresh(chat).member) == []


def test_an_edit_that_had_not_seen_a_submit_stands_beside_the_stored_answer(chat):
    submit(chat, ["kal milte hain", "haan"], Seen(0, "laptop", 1))
    assert save(chat, 0, "kal aana", writer="phone") == ["kal aana", "kal milte hain"]
    assert drafts.unfinished(fresh(chat).member) == [
        drafts.Unfinished(chat.pk, version_of(chat), False)
    ]


def test_a_discard_needs_to_have_seen_every_edit_and_deletes_none(chat):
    translate(chat, ["Aaoge?", "haan"])
    seen = version_of(chat)
    save(chat, 1, "haan ji", writer="laptop", stamp=seen)
    with pytest.raises(Conflict):
        discard(chat, Seen(seen, "phone", 1))
    discard(chat, Seen(seen + 1, "phone", 2))
    draft = presented(chat)["draft"]
    assert (shown(chat)[1], draft["version"]) == (["haan"], seen + 2)
    assert [(one["position"], one["value"]) for one in draft["discarded"]] == [(1, "haan ji")]


def test_the_use_of_a_suggestion_is_recorded_even_if_it_was_then_changed(chat):
    save(chat, 1, "Haan ji", suggestion="Haan")
    segments = versions.current_segments(translate(chat, ["Aaoge?", "Haan ji"]).translation)
    assert [segment.suggestion for segment in segments] == ["", "Haan", ""]


def test_a_grids_fields_count_row_by_row_in_the_order_shown(grid):
    given = answers(grid.shown_order)
    given["answers"][1]["truthful"] = False
    study.submit(grid, given)
    assert shown(grid) == [[True], [True], [True], [True], [False], [True]]


@pytest.mark.parametrize(("position", "value"), [(0, 1), (0, "yes"), (0, [True]), (6, True)])
def test_a_value_that_no_answer_could_hold_is_refused(grid, position, value):
    with pytest.raises(Refusal, match=f"(?i)field {position}"):
        save(grid, position, value)


def test_a_begun_task_is_unfinished_only_once_it_has_gone_to_others(grid):
    save(grid, 0, False)
    pass_minutes(11)
    engine.expire_leases()
    assert drafts.unfinished(fresh(grid).member) == []
    _, other = team(grid.member.campaign, 2)
    while isinstance(held := study.claim(other), Assignment):
        answer(held)
    assert drafts.unfinished(fresh(grid).member) == [
        drafts.Unfinished(grid.pk, 1, went_to_others=True)
    ]
