import json

import pytest
import sacrebleu

from corpora.formats.files import InputFile
from corpora.formats.scores import read_scores

SUMMARY = "Councils approve five low-rent buildings"
REFERENCE = "Councils approved five low-rent buildings on Thursday"
ROWS = f"""id,system,summary,reference
1,ours,{SUMMARY},{REFERENCE}
1,=other,हाँ,हाँ
2,ours,,kal milte hain
"""


@pytest.fixture
def score(panch, tmp_path):
    def run(*flags, text=ROWS, name="outputs.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8-sig")
        return panch("score", tmp_path / name, "--wordnet", "none", *flags)

    return run


def test_systems_get_means_and_corpus_scores_that_count_an_empty_summary(score):
    outcome = score("--json", text=ROWS + "2,=other,kal milte hain,kal milte hain\n")
    reply = json.loads(outcome.out)
    summaries, references = [SUMMARY, ""], [[REFERENCE, "kal milte hain"]]
    expected = {
        "rouge1": 85.7143 / 2,
        "rouge2": 83.3333 / 2,
        "rougeL": 85.7143 / 2,
        "rougeLsum": 85.7143 / 2,
        "bleu": sacrebleu.corpus_bleu(summaries, references).score,
        "chrf": sacrebleu.corpus_chrf(summaries, references).score,
        "meteor": 73.2353 / 2,
    }
    assert reply["systems"]["ours"] == pytest.approx(expected, abs=1e-4)
    assert reply["systems"]["=other"]["rouge1"] == 100
    assert list(reply["signatures"]) == ["rouge", "bleu", "chrf", "meteor"]
    assert reply["signature"] == " ".join(reply["signatures"].values())
    assert "METEOR ran without WordNet" in outcome.err
    assert "scored on" not in outcome.err


@pytest.mark.parametrize("first", ["id", "note"])
def test_a_system_gains_nothing_by_leaving_out_a_hard_text(score, first):
    text = f"{first},system,summary,reference\n1,all,a b,a b\n1,some,a x,a b\n2,all,x,c d\n"
    outcome = score("--json", "--metrics", "rouge", text=text)
    reply = json.loads(outcome.out)
    assert {name: own["rouge1"] for name, own in reply["systems"].items()} == {
        "all": 100,
        "some": 50,
    }
    assert reply["summaries"] == {"all": 1, "some": 1}
    assert "all systems have, 1 (all has 2, some has 1)" in outcome.err


def test_systems_that_share_no_id_get_no_table(score):
    outcome = score(text="id,system,summary,reference\n1,a,x,x\n2,b,y,z\n")
    assert (outcome.code, outcome.out) == (1, "")
    assert "no id has a summary by every system" in outcome.err


def test_without_wordnet_meteor_is_left_out_or_refused_and_never_lower(
    panch, bare_machine, tmp_path
):
    (file := tmp_path / "outputs.csv").write_text(ROWS)
    usual, named = panch("score", file, "--json"), panch("score", file, "--metrics", "meteor")
    assert list(json.loads(usual.out)["signatures"]) == ["rouge", "bleu", "chrf"]
    assert "meteor" not in usual.out
    assert (named.code, named.out) == (1, "")
    assert all("apt install wordnet-base" in one.err for one in (usual, named))


def test_the_table_has_the_metrics_asked_for_and_a_repeated_row_once(score):
    outcome = score("--metrics", "chrF, bleu,bleu", text=ROWS + "1,=other,हाँ,हाँ\n")
    header, _, other, *signatures = map(str.split, outcome.out.splitlines())
    assert (header, other) == (["system", "bleu", "chrf"], ["=other", "0.00", "100.00"])
    assert len(signatures) == 2
    assert "line 5: it repeats" in outcome.err
    assert "METEOR" not in outcome.err


def test_each_writes_scores_that_panch_reads_back_with_their_signatures(score, tmp_path):
    outcome = score("--each", "--metrics", "bleu,chrf")
    (tmp_path / "each.csv").write_text(outcome.out)
    records, problems = read_scores(InputFile(tmp_path / "each.csv"))
    assert [(r.id, r.system, r.metric, round(r.value, 4)) for r in records[::2]] == [
        ("1", "ours", "bleu", 28.6419),
        ("1", "=other", "bleu", 100),
        ("2", "ours", "bleu", 0),
    ]
    assert not problems
    signatures = json.loads(score("--json").out)["signatures"]
    assert [r.signature for r in records] == [signatures["bleu"], signatures["chrf"]] * 3


def test_all_has_bertscore_and_leaves_out_bleurt_for_want_of_a_model(score, tiny_model):
    flags = ["--metrics", "all", "--bertscore-model", tiny_model, "--bertscore-layer", 0]
    signatures = json.loads(score("--json", *flags).out)["signatures"]
    assert list(signatures)[-2:] == ["meteor", "bertscore"]
    assert "|layer:0|" in signatures["bertscore"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--metrics", "blue"], "no metric 'blue'"),
        (["--metrics", "all,bleurt"], "--bleurt-model"),
        (["--metrics", "bertscore", "--bertscore-model", "some/model"], "--bertscore-layer"),
        (["--bertscore-baseline", "81"], "from 0 to below 1"),
        (["--wordnet", "nowhere"], "not a folder with WordNet's files"),
        (["--each", "--json"], "not allowed with"),
    ],
)
def test_flags_that_cannot_work_are_refused_before_the_file_is_read(score, flags, cause):
    outcome = score(*flags, text="")
    assert (bool(outcome.code), outcome.out) == (True, "")
    assert cause in outcome.err


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.jsonl", '{"id": 1, "summary": "a b", "references": ["c d", "a b"]}'),
        ("list.json", '{"id": 1, "summary": "a b", "reference": ["c d", "a b"]}'),
        ("cell.csv", "id,summary,references\n1,a b,\"['c d', 'a b']\""),
        ("columns.csv", "id,summary,reference_1,reference_2,reference_3\n1,a b,c d,a b,"),
        ("second.csv", "id,summary,reference,reference_2\n1,a b,c d,a b"),
        ("dialogsum.csv", "fname,summary1,summary2,prediction\n1,c d,a b,a b"),
        ("rows.csv", "id,summary,reference\n1,a b,c d\n1,a b,a b"),
    ],
)
def test_the_best_of_several_references_counts(score, name, text):
    reply = json.loads(score("--json", text=text, name=name).out)
    assert (reply["systems"]["system"]["rouge2"], reply["summaries"]) == (100, {"system": 1})
    assert "nrefs:2" in reply["signature"]


def test_an_export_of_summaries_serves_as_a_test_set(score, tmp_path):
    row = {"id": "1", "reference": "c d", "references": ["c d", "a b"]}
    rows = [row | {"system": name, "summary": f"By {name}."} for name in ("bart", "t5")]
    (file := tmp_path / "summaries.jsonl").write_text("\n".join(map(json.dumps, rows)))
    reply = json.loads(score("--json", "--references", file, text="id,summary\n1,a b\n").out)
    assert reply["systems"]["system"]["rouge2"] == 100
    assert "|nrefs:2|" in reply["signatures"]["rouge"]
