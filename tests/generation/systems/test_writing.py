import shutil

import pytest

from corpora.chats import import_chats
from corpora.errors import Refusal
from generation.ml.text_models.model import TextModel
from generation.ml.text_models.settings import Decoding
from generation.models import Job, Output, Score, System
from generation.systems import registry, writing
from tests.support.rating import corpus_of
from tests.support.translation import chat, work

SHORT = Decoding(max_new_tokens=4)


@pytest.fixture
def read(monkeypatch):
    """Every chat that the model is given."""
    chats, summarise = [], TextModel.summarise
    monkeypatch.setattr(
        TextModel,
        "summarise",
        lambda self, own, *rest, **named: chats.extend(own) or summarise(self, own, *rest, **named),
    )
    return chats


def test_each_chat_is_summarised_once_and_then_scored(database, tiny_text_model, read):
    corpus = corpus_of(10)
    for _ in range(2):
        system = writing.start(corpus, tiny_text_model, SHORT)
    work("gpu")
    work()
    assert (len(read), str(writing.progress(system)).partition(";")[0]) == (10, "10 of 10 chats")
    assert Score.objects.filter(metric__name="rougeL").count() == 10

    import_chats("chats", [chat("later")])
    writing.start(corpus, tiny_text_model, SHORT)
    work("gpu")
    work()
    assert (len(read), Score.objects.filter(metric__name="rougeL").count()) == (11, 11)


def test_a_system_that_reads_hinglish_gets_the_translated_chats_only(sqlite, tiny_text_model, read):
    corpus = corpus_of(2)
    with pytest.raises(Refusal, match="no chats with a Hinglish translation"):
        writing.start(corpus, tiny_text_model, SHORT, direction="h2e")
    assert not System.objects.exists()
    import_chats("chats", [chat("mixed", translation=["Aaoge?", "Haan"])])
    writing.start(corpus, tiny_text_model, SHORT, direction="h2e")
    work("gpu")
    assert read == ["Host: Aaoge?\nGuest: Haan"]


def test_one_name_never_holds_summaries_made_in_two_ways(sqlite, tiny_text_models, tmp_path):
    corpus, model = corpus_of(), str(shutil.copytree(tiny_text_models("t5"), tmp_path / "model"))
    system = writing.start(corpus, model, SHORT)
    with pytest.raises(Refusal, match="with other settings"):
        writing.start(corpus, model, Decoding(beam=2))
    work("gpu")

    shutil.rmtree(model)
    shutil.copytree(tiny_text_models("bart"), model, copy_function=shutil.copy)
    import_chats("chats", [chat("later")])
    writing.carry_on(system)
    work("gpu")
    assert "the model has changed" in writing.progress(system).error
    assert Output.objects.count() == 1


def test_a_system_that_is_removed_while_it_writes_leaves_nothing(
    sqlite, tiny_text_model, monkeypatch
):
    system = writing.start(corpus_of(), tiny_text_model, SHORT)
    monkeypatch.setattr(writing, "sources", lambda *_: registry.remove(system) or ["Hi"])
    work("gpu")
    assert (Output.objects.count(), Job.objects.get(task=writing.JOB.name).state) == (0, "done")


def test_a_model_that_does_not_load_fails_with_its_cause(sqlite, tmp_path):
    system = writing.start(corpus_of(), str(tmp_path), SHORT)
    work("gpu")
    assert "failed: cannot load the model" in str(writing.progress(system))


def test_cut_chats_and_summaries_are_stored_as_such(sqlite, tiny_text_model):
    corpus = corpus_of(1, dialogue="Asha: Hi")
    import_chats("chats", [chat("long", "Asha: so much to say\n" * 9)])
    # Untrained, the model never ends a summary.
    system = writing.start(
        corpus, tiny_text_model, Decoding(max_new_tokens=2, max_source_tokens=40)
    )
    work("gpu")
    marks = system.outputs.order_by("document").values_list("source_cut", "summary_cut")
    assert list(marks) == [(False, True), (True, True)]
    assert "chats read only in part: 1, summaries cut short: 2" in str(writing.progress(system))
