"""What Panch exports, in any format, it imports again without loss."""

import json
from contextlib import contextmanager
from dataclasses import replace

import pytest
from django.db import transaction
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from annotation import kinds
from annotation.exports.tables import Table
from annotation.imports import documents, running, votes
from annotation.kinds.systems import imports
from annotation.setup import campaigns
from corpora.chats import import_chats
from corpora.formats.candidates import CandidateRecord
from corpora.formats.chats import ChatRecord
from corpora.formats.outputs import read_references
from corpora.formats.rows import AnyColumns
from corpora.formats.scores import ScoreRecord
from corpora.formats.turns import Turn
from corpora.models import Corpus
from tests.support import rating, study, translation
from tests.support.files import file_of
from tests.support.rating import import_scores

PIECES = [
    *("=", "+", "-", "@", "'", '"', ",", ";", "|", ":", ": ", "\\", "[", '["a"]', "{", "#N/A"),
    *("NA", "null", "nan", "None", "TRUE", "007", "7", "1.0", "1e5", "2026-03-02", "10:30"),
    *("हाँ", "😂", "é", "e\u0301", "’", " ", "\t", "\n", "\r", "\x0b", "\x1b", "\x85", "\u2028"),
    *("\ufeff", "\uffff", "_x000D_", "_x005F_", "x005F_", "<b>&amp;", "<file_gif>", "word"),
]
# As stored: a reader trims a text, and makes one line end of CRLF, and skips a bare #N/A.
TEXT = (
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=4)
    .map(lambda pieces: "".join(pieces).strip())
    .filter(lambda text: text not in ("", "#N/A") and "\r\n" not in text)
)
LINE = TEXT.filter(lambda text: "\n" not in text and "\r" not in text)
NAME = st.sampled_from(["007", "7", "NA", "=sum", "-1", "@desk", "'+x", "हाँ", "1.0", "a/b"])
NUMBER = st.floats(-1e6, 1e6)
SPEAKER = st.sampled_from(["Host", "#Person1#", "=Guest", "मेज़बान", "NA", "5", "[Desk]", ""])
TURNS = st.lists(st.tuples(SPEAKER, LINE, LINE), min_size=1, max_size=3)


def distinct(strategy, most=3):
    return st.lists(strategy, min_size=1, max_size=most, unique=True)


def few(test):
    """Each example is rolled back, so they can share a database."""
    return settings(max_examples=12, suppress_health_check=list(HealthCheck))(test)


@contextmanager
def rolled_back():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def rows(campaign, table, *, without=()):
    lines = kinds.of(campaign).tables(campaign)[table].lines(campaign, "jsonl")
    return [{k: v for k, v in json.loads(line).items() if k not in without} for line in lines]


def saved(campaign, table, format):
    chunks = (
        kinds.of(campaign).tables(campaign)[table].chunks(campaign, format, max_sheet_rows=1000)
    )
    return file_of(f"{table}.{format}", b"".join(chunks))


def load(importer, file):
    report = running.run(importer, file, strict=True)
    assert (report.error, report.losses) == ("", [])


def corpus_from(file, slug):
    load(documents.into_corpus(slug), file)
    return Corpus.objects.get(slug=slug)


def same_votes(first, second):
    """But for the ids of candidates, which each site gives out itself."""
    own = ("candidate", "same_as", "run", "imported")
    for table in ("votes", "verdicts"):
        ours, theirs = (rows(one, table, without=own) for one in (first, second))
        assert sorted(map(str, theirs)) == sorted(map(str, ours))


def chat_of(id, turns, summary, *, is_translated):
    said = [Turn(speaker, text) for speaker, text, _ in turns]
    chat = ChatRecord("line 1", id, True, said, summary)
    translated = {"translation": [turn[2] for turn in turns], "translated_summary": summary}
    return replace(chat, **translated) if is_translated else chat


@pytest.mark.parametrize("format", Table.formats)
@given(texts=st.lists(st.tuples(TEXT, TEXT), min_size=1, max_size=8))
@example(texts=[(piece, f"{piece}a{piece}") for piece in PIECES if piece.strip()])
def test_any_text_in_a_table_is_read_back(format, texts):
    written = [{"first": first, "second": second, "simulated": True} for first, second in texts]
    table = Table({"first": str, "second": str, "simulated": bool}, lambda *_: iter(written))
    file = file_of(f"a.{format}", b"".join(table.chunks(None, format, max_sheet_rows=100)))
    assert [
        (row.cells["first"], row.cells["second"]) for row in file.rows(AnyColumns({}, ()))
    ] == texts


CANDIDATE = st.builds(
    CandidateRecord,
    text=TEXT,
    length=st.none() | st.integers(1, 30),
    score=st.none() | NUMBER,
    order=st.none() | st.just([2, 1]),
    tokens=st.none() | st.lists(TEXT, min_size=1, max_size=2),
    admissible=st.none() | st.booleans(),
    original_text=st.none() | TEXT,
)


@pytest.mark.slow
@few
@given(
    ids=distinct(NAME | TEXT),
    source=TEXT,
    summary=TEXT | st.just(""),
    candidates=st.lists(CANDIDATE, min_size=1, max_size=3),
    is_truthful=st.lists(st.booleans(), min_size=1, max_size=2),
)
@example(["007", "7"], "=a", "", [CandidateRecord(text) for text in ("NA", "-", "NA")], [True])
@example(["e\u0301", "é"], "7", "", [CandidateRecord("7")], [True])
def test_an_admissibility_campaign(sqlite, ids, source, summary, candidates, is_truthful):
    def campaign_on(corpus):
        return campaigns.create(corpus.slug, kind="admissibility", corpus=corpus, overlap=2)

    with rolled_back():
        records = [study.record(id, source, candidates, summary) for id in ids]
        first = campaign_on(study.corpus_of([replace(r, original_source="a .") for r in records]))
        for member, truthful in zip(study.team(first, 2), is_truthful, strict=False):
            study.answer_everything(member, truthful=truthful)
        for format in Table.formats:
            second = campaign_on(corpus_from(saved(first, "documents", format), format))
            assert rows(second, "documents") == rows(first, "documents")
            load(votes.into_campaign(second), saved(first, "votes", format))
            same_votes(first, second)

            judged = campaign_on(corpus_from(saved(first, "verdicts", format), f"v-{format}"))
            texts = ("document", "source", "text")
            assert rating.exported(judged, "verdicts", *texts) == rating.exported(
                first, "verdicts", *texts
            )
            references = rating.exported(first, "references", "id", "references")
            assert read_references(saved(first, "references", format)) == (references, [])


@pytest.mark.slow
@few
@given(
    ids=distinct(NAME | TEXT, 2),
    turns=TURNS,
    summary=TEXT,
    written=st.dictionaries(NAME, TEXT, min_size=2, max_size=3),
    score=NUMBER,
    signature=TEXT,
)
@example(["1"], [("Host", "5", "0")], "NA", {"a": "=Same", "b": "=Same", "c": ""}, 0.1 + 0.2, "-v")
def test_a_rating_campaign(sqlite, ids, turns, summary, written, score, signature):
    def campaign_on(corpus):
        return campaigns.create(corpus.slug, kind="rating", corpus=corpus)

    with rolled_back():
        import_chats("first", [chat_of(id, turns, summary, is_translated=True) for id in ids])
        rating.add_systems(corpus := Corpus.objects.get(), written, direction="h2e")
        scores = [
            ScoreRecord("line 1", ids[0], name, "judge", score, signature) for name in written
        ]
        import_scores(corpus, scores)
        first = campaign_on(corpus)
        rating.rate_everything(first, "ann", {name: n for n, name in enumerate(written, start=1)})
        for format in Table.formats:
            copy = corpus_from(saved(first, "documents", format), format)
            load(imports.summaries(copy), saved(first, "summaries", format))
            load(imports.scores(copy), saved(first, "scores", format))
            load(votes.into_campaign(second := campaign_on(copy)), saved(first, "votes", format))
            for table in ("documents", "summaries", "scores"):
                assert rows(second, table) == rows(first, table)
            same_votes(first, second)

            rated = corpus_from(saved(first, "verdicts", format), f"v-{format}")
            texts = rated.systems.values_list("name", "outputs__text")
            assert dict(texts) == written


@pytest.mark.slow
@few
@given(ids=distinct(NAME | TEXT, 2), turns=TURNS, summary=TEXT)
@example(ids=["007"], turns=[("Host", "=", "=")], summary="=")  # "=" is also a word for a tie
def test_a_translation_campaign(sqlite, ids, turns, summary):
    with rolled_back():
        chats = [chat_of(id, turns, summary, is_translated=True) for id in ids]
        first = translation.campaign_of_chats(chats)
        assert len(rows(first, "translations")) == len(ids)
        for format in Table.formats:
            for table in ("documents", "translations"):
                copy = corpus_from(saved(first, table, format), f"{table}-{format}")
                second = campaigns.create(copy.slug, kind="translation", corpus=copy)
                theirs, ours = (sorted(map(str, rows(c, "documents"))) for c in (second, first))
                assert theirs == ours


@pytest.mark.parametrize("format", Table.formats)
def test_guidelines_are_exported_as_they_were_written(sqlite, format):
    campaign = study.campaign_of()
    read = saved(campaign, "guidelines", format).rows(AnyColumns({}, ()))
    assert [row.cells["text"] for row in read] == [r["text"] for r in rows(campaign, "guidelines")]
