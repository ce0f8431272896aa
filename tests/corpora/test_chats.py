import pytest

from corpora.chats import import_chats
from corpora.errors import Refusal
from corpora.formats.chats import ChatRecord
from corpora.formats.turns import Turn
from corpora.models import Corpus, Document, Utterance
from corpora.signals import chats_stored
from generation.importing import import_records
from generation.overgeneration import runs
from tests.support.study import at_once, record

pytestmark = pytest.mark.usefixtures("database")

TURNS = [Turn("Asha", "Meet at 10:30?"), Turn("Ravi", "<file_photo>"), Turn("Asha", "5")]
TEXTS = ["10:30 pe milein?", "<file_photo>", "5"]


def chat(chat_id="a", translation=None, turns=TURNS, **fields):
    return ChatRecord("line 1", chat_id, True, turns, "They meet.", translation, **fields)


def stored_translation():
    return list(Utterance.objects.order_by("position").values_list("translation", flat=True))


def test_importing_twice_at_once_stores_each_turn_once():
    at_once(*[lambda: import_chats("chats", [chat("a", TEXTS)])] * 2)
    stored = Document.objects.get(is_chat=True, has_translation=True)
    assert stored.source == "Asha: Meet at 10:30?\nRavi: <file_photo>\nAsha: 5"
    assert stored_translation() == TEXTS


def test_a_translation_can_be_added_but_not_changed():
    import_chats("chats", [chat()])
    stored = import_chats("chats", [chat("a", TEXTS, translated_summary="Milenge.")])
    assert (stored.added, stored.translated) == (0, 1)
    for other in chat("a", ["x", "y", "z"]), chat(translated_summary="Nahi."):
        [problem] = import_chats("chats", [other]).problems
        assert "'a' is already stored with another translat" in problem.cause
    assert stored_translation() == TEXTS
    assert Document.objects.get(has_translation=True).translated_summary == "Milenge."


def test_a_stored_chat_or_sentence_is_never_replaced():
    import_records("mixed", [record("s", chat().source)], file_name="test.csv")
    import_chats("mixed", [chat()])
    stored = import_chats("mixed", [chat("s"), chat(turns=TURNS[:1])])
    assert (len(stored.problems), Utterance.objects.count()) == (2, 3)


def test_only_new_chats_and_translations_are_announced():
    heard = []

    def listen(corpus, **_):
        heard.append((corpus.slug, Utterance.objects.count()))

    chats_stored.connect(listen)
    for records in [chat()], [chat()], [chat("a", TEXTS)], [chat("a", TEXTS)]:
        import_chats("chats", records)
    chats_stored.disconnect(listen)
    assert heard == [("chats", 3)] * 2


def test_generation_leaves_chats_out():
    import_chats("mixed", [chat()])
    settings = {"model": "starter", "lengths": [7], "beam": 1}
    with pytest.raises(Refusal, match="holds only chats"):
        runs.start(Corpus.objects.get(), **settings)
    import_records("mixed", [record("s")], file_name="test.csv")
    assert runs.start(Corpus.objects.get(), **settings)[1] == 1
