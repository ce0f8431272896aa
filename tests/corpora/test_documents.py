from dataclasses import replace

import pytest

from corpora.models import Document
from generation.importing import import_records
from generation.models import CandidateSet
from tests.support.study import at_once, record

pytestmark = pytest.mark.usefixtures("database")


def store(*records):
    return import_records("news", records, file_name="test.csv").documents


def without_ids(*sources):
    return [replace(record(n, text), has_own_id=False) for n, text in enumerate(sources, start=1)]


def stored():
    return list(Document.objects.order_by("pk").values_list("external_id", "source"))


def test_importing_twice_at_once_adds_no_duplicates():
    records = [record("a", candidates=["One.", "Two."]), record("b")]
    at_once(lambda: store(*records), lambda: store(*records))
    assert (Document.objects.count(), CandidateSet.objects.count()) == (2, 1)


def test_a_stored_text_never_changes():
    store(record("a", "Old."))
    [problem] = store(record("a", "New."), record("b", "Other.")).problems
    assert "another source" in problem.cause
    assert stored() == [("a", "Old."), ("b", "Other.")]


def test_a_reference_and_candidates_can_be_added_later():
    store(record("a"))
    store(record("a", summary="Reference.", candidates=["One."]))
    document = Document.objects.get()
    assert document.summary == "Reference."
    assert document.candidate_sets.get().candidates.get().text == "One."


def test_files_without_ids_add_up_and_repeat_nothing():
    store(*without_ids("A", "B", "A"))
    assert store(*without_ids("C", "A", "B")).added == 1
    assert store(*without_ids("A", "B", "A")).added == 0
    assert stored() == [("1", "A"), ("2", "B"), ("3", "A"), ("4", "C")]
