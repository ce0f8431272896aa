import json

import pytest

from corpora.models import Document
from generation.models import Metric, Output, Score, System
from tests.support.rating import campaign_of, corpus_of, rate_everything
from tests.support.text_models import CHATS


@pytest.fixture
def systems(sqlite, panch, tmp_path):
    corpus_of(2)

    def systems(action, text=None, *flags, file="mine.csv"):
        if text and action.startswith("import"):
            (tmp_path / file).write_text(text, encoding="utf-8")
            text = tmp_path / file
        return panch("systems", action, *filter(None, [text]), "--corpus", "chats", *flags)

    return systems


def test_from_parallel_chats_through_training_to_the_comparison(
    site, panch, tiny_text_model, tmp_path
):
    (tmp_path / "chats.jsonl").write_text("".join(json.dumps(chat) + "\n" for chat in CHATS))
    short = ("--max-new-tokens", 24)
    tuning = ("--direction", "h2e", "--base", tiny_text_model, "--epochs", 1, *short)
    tuning += ("--out", tmp_path / "tuned")
    others = (tmp_path / "chats.jsonl").read_text().replace('n": "', 'n": "Re ')
    (tmp_path / "others.jsonl").write_text(others.replace('dialogue": "', 'dialogue": "Re '))
    assert panch("train", "summarizer", tmp_path / "others.jsonl", *tuning).code == 0
    site.run("import", "chats.jsonl", "--corpus", "chats")
    rows = "".join(f"{chat['id']},{chat['summary']}\n" for chat in CHATS)
    (tmp_path / "reference.csv").write_text(f"id,summary\n{rows}")
    site.run("systems", "import", "reference.csv", "--corpus", "chats", "--direction", "h2e")
    site.run("systems", "run", "--corpus", "chats", "--model", "tuned", "--wait")
    found = json.loads(site.run("compare", "--corpus", "chats", "--format", "json").out)
    assert found["metrics-h2e"]["reference"]["ROUGE-1"]["value"] == 100
    assert found["tests"]["reference − tuned-h2e"]["Chats"] == 3


def test_importing_again_adds_nothing_and_never_changes_a_summary(systems):
    assert "2 summaries added" in systems("import", "id,summary\n0,One.\n1,\n").err
    again = systems("import", "id,summary\n0,Changed.\n1,\n")
    assert "line 2: 'mine' already has another summary" in again.err
    assert "0 summaries added, 1 there already" in again.err
    assert list(Output.objects.order_by("pk").values_list("text", flat=True)) == ["One.", ""]
    assert "mine (e2e, imported from mine.csv): 2 of 2 chats" in systems("list").out


def test_importing_again_fills_in_the_cut_marks_that_were_not_recorded(systems):
    systems("import", "id,summary,source_cut\n0,One.,\n1,Two.,true\n")
    systems("import", "id,summary,source_cut,summary_cut\n0,One.,true,false\n1,Two.,false,\n")
    marks = Output.objects.order_by("pk").values_list("source_cut", "summary_cut")
    assert list(marks) == [(True, False), (True, None)]


def summaries():
    return sorted(Output.objects.values_list("system__name", "text"))


def test_files_whose_names_differ_after_a_dot_are_two_systems(systems):
    systems("import", "id,summary\n0,Old.\n", file="t5-v1.0.csv")
    systems("import", "id,summary\n1,New.\n", file="t5-v1.1.CSV")
    systems("import", "id,summary\n1,Bare.\n", "--format", "csv", file="t5-v1.2")
    assert summaries() == [("t5-v1.0", "Old."), ("t5-v1.1", "New."), ("t5-v1.2", "Bare.")]


def test_another_systems_file_of_the_same_name_does_not_complete_the_first(systems):
    systems("import", "id,summary\n0,One.\n")
    other = "id,summary\n0,Uno.\n1,Dos.\n"
    assert "give these another --name" in systems("import", other).err
    assert summaries() == [("mine", "One.")]
    systems("rename", "mine", "bart")
    systems("import", other)
    # A renamed system is still known by its own file.
    assert "1 there already (bart)" in systems("import", "id,summary\n0,One.\n").err
    assert summaries() == [("bart", "One."), ("mine", "Dos."), ("mine", "Uno.")]


def test_a_file_that_names_its_systems_adds_none_after_a_rename(systems):
    both = "id,system,summary\n0,a,One.\n0,b,Uno.\n"
    systems("import", both)
    systems("rename", "b", "bart")
    assert "0 summaries added, 2 there already (a, bart)" in systems("import", both).err
    systems("import", both + "0,copy,One.\n")
    assert summaries() == [("a", "One."), ("bart", "Uno."), ("copy", "One.")]


def test_two_files_of_chats_with_predictions_do_not_become_one_system(sqlite, panch, tmp_path):
    def load(name, *predictions):
        rows = "".join(f"{at},Asha: Gate {at}?,{text}\n" for at, text in enumerate(predictions))
        (tmp_path / name).write_text(f"id,dialogue,prediction\n{rows}")
        return panch("import", tmp_path / name, "--corpus", "chats")

    load("t5-v1.0.csv", "Old.")
    assert "rename that system first" in load("t5-v1.1.csv", "New.", "Newer.").err
    panch("systems", "rename", "system-1", "old", "--corpus", "chats")
    load("t5-v1.1.csv", "New.", "Newer.")
    assert "1 there already (old)" in load("t5-v1.0.csv", "Old.").err
    assert summaries() == [("old", "Old."), ("system-1", "New."), ("system-1", "Newer.")]


def test_a_column_named_score_is_the_metric_of_its_file(systems):
    systems("import", "id,summary\n0,One.\n1,Two.\n")
    systems("import-scores", "id,system,score\n0,mine,0.1\n", file="bleurt-20.1.csv")
    systems("import-scores", "id,system,Score\n1,mine,0.2\n", file="comet.csv")
    systems("import-scores", "id,system,score\n0,mine,0.3\n", "--name", "comet")
    systems("import-scores", "id,system,score,length\n0,mine,0.4,5\n", file="judge.csv")
    assert sorted(Score.objects.values_list("metric__name", "value")) == [
        ("bleurt-20.1", 0.1),
        ("comet", 0.2),
        ("comet", 0.3),
        ("judge-score", 0.4),
        ("length", 5),
    ]
    assert "2 metrics" in systems("import-scores", "id,system,a,b\n0,mine,1,2\n", "--name", "c").err


def test_a_renamed_metric_is_still_known_by_its_scores(systems):
    systems("import", "id,summary\n0,One.\n1,Two.\n")
    scores = "id,system,score\n0,mine,0.1\n1,mine,0.2\n"
    systems("import-scores", scores, file="out.csv")
    systems("rename-metric", "out", "COMET")
    assert "2 there already (COMET)" in systems("import-scores", scores, file="out.csv").err
    assert Metric.objects.get().name == "COMET"


def test_a_metric_that_rows_call_score_keeps_that_name(systems):
    systems("import", "id,summary\n0,One.\n")
    systems("import-scores", "id,system,metric,value\n0,mine,score,0.1\n", file="export.csv")
    assert Metric.objects.get().name == "score"


def test_another_metric_of_the_same_heading_does_not_complete_the_first(systems):
    systems("import", "id,summary\n0,One.\n1,Two.\n")
    systems("import-scores", "id,system,f1\n0,mine,0.1\n")
    other = "id,system,f1\n0,mine,0.8\n1,mine,0.9\n"
    assert (systems("import-scores", other).code, Score.objects.count()) == (1, 1)
    systems("rename-metric", "f1", "QA F1")
    assert "2 scores added" in systems("import-scores", other).err
    assert Score.objects.get(metric__name="QA F1").value == 0.1


@pytest.mark.parametrize(("new", "cause"), [("b", "is named 'b'"), (" ", "1 to 100 printable")])
def test_a_name_that_is_taken_or_empty_is_refused(systems, new, cause):
    systems("import", "id,system,summary\n0,a,One.\n0,b,Uno.\n")
    systems("import-scores", "id,system,a,b\n0,a,1,2\n")
    for action, named in (("rename", System.objects), ("rename-metric", Metric.objects)):
        assert cause in systems(action, "a", new).err
        assert named.filter(name="a").exists()


def test_references_under_summary_are_not_stored_as_a_systems(systems):
    references = dict(Document.objects.values_list("external_id", "summary"))
    text = f"id,summary,bart\n0,{references['0']},One.\n"
    assert "holds the references, and it also has 'bart'" in systems("import", text).err
    systems("import", text.replace("bart", "generated_summary"))
    assert summaries() == [("mine", "One.")]


def test_strict_stores_nothing_from_a_file_with_a_bad_row(systems):
    refused = systems("import", "id,system,summary\n0,a,One.\n9,a,Stray.\n", "--strict")
    assert (refused.code, "line 3" in refused.err, System.objects.count()) == (1, True, 0)


def test_imported_scores_keep_their_signature_and_are_replaced_only_after_removal(systems):
    systems("import", "id,summary\n0,One.\n")
    first, second = "id,system,judge\n0,mine,0.5\n", "id,system,judge\n0,mine,0.9\n"
    systems("import-scores", first, "--signature", "v1")
    refused = systems("import-scores", second, "--signature", "v1")
    assert (refused.code, "remove that metric" in refused.err) == (1, True)
    assert list(Score.objects.values_list("value", "metric__signature")) == [(0.5, "v1")]
    systems("remove-metric", "judge")
    systems("import-scores", second, "--signature", "v1")
    assert Score.objects.get().value == 0.9


def test_a_system_that_comes_after_rating_began_is_said_to_be_left_out(sqlite, panch, tmp_path):
    rate_everything(campaign_of(), "asha")
    (tmp_path / "late.csv").write_text("id,summary\n0,Late.\n")
    done = panch("systems", "import", tmp_path / "late.csv", "--corpus", "pilot")
    assert "the campaign pilot has begun, and leaves out late\n" in done.err


def test_a_campaign_takes_its_systems_sample_and_seed_from_flags(sqlite, panch):
    campaign_of(6)
    flags = ("--kind", "rating", "--corpus", "pilot", "--sample", 4, "--seed", 3)
    made = panch("campaign", "create", "two", *flags, "--systems", "good", "poor")
    assert "4 chats are up for rating, with the summaries of good, poor" in made.err
    refused = panch("campaign", "create", "three", *flags, "--systems", "best")
    assert (refused.code, "'best'" in refused.err) == (1, True)
