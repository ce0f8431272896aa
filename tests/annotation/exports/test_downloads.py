import csv
import io

import pyarrow.parquet
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from openpyxl import load_workbook

from annotation.accounts import members
from annotation.exports import downloads
from annotation.questions import votes
from corpora.formats import writing
from tests.support.study import answer_everything, campaign_of, team

FORMULAS = ["=1+1", "+91 calls", "-5 degrees", "@desk", "'=quoted"]


@pytest.fixture
def download(sqlite, signed_in):
    def download(campaign, name):
        lead = campaign.members.filter(role="lead").first()
        client = signed_in(lead or members.add(campaign, "lead", role="lead"))
        return client.get(f"/campaigns/{campaign.slug}/export/{name}")

    return download


def rows_of(reply):
    return list(csv.DictReader(io.StringIO(reply.getvalue().decode("utf-8-sig"), newline="")))


def test_hindi_and_emoji_are_readable_in_a_csv_also_for_excel(download):
    data = download(campaign_of(texts=["हाँ 😂"]), "verdicts.csv").getvalue()
    assert data.startswith(b"\xef\xbb\xbfdocument,")
    assert ",हाँ 😂,".encode() in data


def test_five_votes_are_five_rows_with_stable_pseudonyms_and_one_verdict(download):
    campaign = campaign_of(texts=["Rain."])
    for number, member in enumerate(team(campaign, 5)):
        answer_everything(member, truthful=number < 3)
    first = rows_of(download(campaign, "votes.csv?pseudonyms=1"))
    names = {row["annotator"] for row in first}
    assert len(first) == len(names) == 5
    assert names.isdisjoint(f"ann-{number}" for number in range(5))
    members.add(campaign, "aaa")
    assert rows_of(download(campaign, "votes.csv?pseudonyms=1")) == first
    [verdict] = rows_of(download(campaign, "verdicts.csv"))
    assert (verdict["votes"], verdict["truthful_yes"], verdict["admissible"]) == ("5", "3", "true")


def test_text_like_a_formula_stays_text_in_a_spreadsheet_and_is_unchanged_elsewhere(download):
    campaign = campaign_of(texts=FORMULAS)
    in_csv = [row["text"] for row in rows_of(download(campaign, "verdicts.csv"))]
    assert in_csv == [f"'{text}" for text in FORMULAS]
    files = {
        f: download(campaign, f"verdicts.{f}").getvalue() for f in ("xlsx", "jsonl", "parquet")
    }
    cells = load_workbook(io.BytesIO(files["xlsx"])).active["C"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in FORMULAS]
    assert all(f'"text": "{text}"'.encode() in files["jsonl"] for text in FORMULAS)
    assert pyarrow.parquet.read_table(io.BytesIO(files["parquet"]))["text"].to_pylist() == FORMULAS


@pytest.mark.parametrize("format", ["csv", "jsonl", "parquet"])
def test_an_export_starts_to_arrive_before_the_last_votes_are_read(download, monkeypatch, format):
    monkeypatch.setattr(votes, "TASKS_PER_QUERY", 1)
    monkeypatch.setattr(writing, "ROWS_AT_ONCE", 2)
    monkeypatch.setattr(writing, "PARQUET_GROUP_ROWS", 2)
    answer_everything(*team(campaign := campaign_of(4), 1))
    chunks = iter(download(campaign, f"votes.{format}").streaming_content)
    assert next(chunks)
    with CaptureQueriesContext(connection) as later:
        assert b"".join(chunks)
    assert sum("annotation_answer" in query["sql"] for query in later) == 3


def test_a_workbook_too_large_to_wait_for_is_refused_with_what_to_do(download, monkeypatch):
    monkeypatch.setattr(downloads, "MAX_SHEET_ROWS", 1)
    reply = download(campaign_of(), "verdicts.xlsx")
    assert (reply.status_code, "as CSV or Parquet" in reply.text) == (400, True)
