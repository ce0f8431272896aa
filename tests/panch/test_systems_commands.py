import json

import pytest

from generation.models import Output, Score, System
from tests.support.rating import campaign_of, corpus_of, rate_everything
from tests.support.writers import CHATS


@pytest.fixture
def systems(sqlite, panch, tmp_path):
    corpus_of(2)

    def systems(action, text=None, *flags):
        if text and action.startswith("import"):
            (tmp_path / "mine.csv").write_text(text, encoding="utf-8")
            text = tmp_path / "mine.csv"
        return panch("systems", action, *filter(None, [text]), "--corpus", "chats", *flags)

    return systems


def test_from_parallel_chats_through_training_to_the_comparison(site, tiny_writer, tmp_path):
    (tmp_path / "chats.jsonl").write_text("".join(json.dumps(chat) + "\n" for chat in CHATS))
    short = ("--max-new-tokens", 24)
    tuning = ("--direction", "h2e", "--base", tiny_writer, "--epochs", 1, *short)
    site.run("train", "summarizer", "chats.jsonl", *tuning, "--out", "tuned")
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
