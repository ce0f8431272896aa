import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotation import engine
from annotation.errors import Conflict
from annotation.kinds.translation import drafts, versions
from tests.support.study import at_once, team
from tests.support.translation import campaign_of_chats, translate


@pytest.fixture
def held(database):
    return engine.claim(*team(campaign_of_chats(), 1))


def save(held, writer, sequence, text, *, position=0, stamp=0, settled=(), suggestion=""):
    edit = drafts.Edit(position, text, stamp, suggestion, list(settled))
    drafts.save(held, [edit], revision=0, writer=writer, sequence=sequence)
    box = drafts.boxes(held)[position]
    return box["text"], box["rivals"]


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(arrival=st.permutations([1, 2, 2, 3, 4]))
def test_the_later_text_wins_in_whatever_order_one_tabs_saves_arrive(held, arrival):
    held.draft_boxes.all().delete()
    for sequence in arrival:
        shown = save(held, "tab", sequence, "kal milte hain"[: 3 * sequence + 2])
    assert shown == ("kal milte hain", [])


def test_a_true_conflict_between_two_tabs_keeps_both_until_one_is_chosen(held):
    at_once(lambda: save(held, "one", 1, "kal milte"), lambda: save(held, "two", 1, "kal aana"))
    [box, *_] = drafts.boxes(held)
    assert {box["text"], *box["rivals"]} == {"kal milte", "kal aana"}
    chosen = save(held, "one", 2, box["text"], stamp=box["stamp"], settled=box["rivals"])
    assert chosen == (box["text"], [])


def test_tabs_that_have_seen_each_other_or_use_other_boxes_do_not_conflict(held):
    save(held, "one", 1, "kal")
    assert save(held, "two", 1, "haan", position=1) == ("haan", [])
    assert save(held, "two", 2, "kal milte", stamp=1) == ("kal milte", [])
    assert save(held, "one", 1, "kal") == ("kal milte", [])  # a repeat from before


def test_a_save_that_arrives_after_the_submit_changes_nothing(held):
    translate(held, ["kal milte hain", "haan"])
    with pytest.raises(Conflict):
        save(held, "tab", 1, "kal milte")
    assert drafts.boxes(held)[0]["text"] == "kal milte hain"


def test_the_use_of_a_suggestion_is_recorded_even_if_it_was_then_changed(held):
    save(held, "tab", 1, "Haan ji", position=1, suggestion="Haan")
    segments = versions.standing(translate(held, ["Aaoge?", "Haan ji"]).translation)
    assert [segment.suggestion for segment in segments] == ["", "Haan", ""]
