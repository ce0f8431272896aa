import json
import shutil

import pytest

from annotation.accounts import members
from annotation.models import Translation
from generation.ml.text_models import callback
from generation.ml.text_models.settings import TrainedTasks
from generation.models import Training
from generation.queue import trainings
from tests.support.study import claim
from tests.support.text_models import CHATS
from tests.support.translation import campaign_of_chats, review, translate, work

SHORT = ("--max-new-tokens", 4)


@pytest.fixture
def file_of(tmp_path):
    def write(rows, without=(), name="chats.jsonl"):
        kept = ({k: v for k, v in row.items() if k not in without} for row in rows)
        (tmp_path / name).write_text("".join(json.dumps(row) + "\n" for row in kept))
        return tmp_path / name

    return write


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def train(panch, tiny_text_model, out):
    return lambda *arguments: panch("train", *arguments, "--base", tiny_text_model, "--out", out)


def rows_of(outcome):
    assert outcome.code == 0, outcome.err
    return [json.loads(line) for line in outcome.out.splitlines()]


def queued(out):
    return json.loads((out / trainings.PAIRS_FILE).read_text())


def test_chats_train_a_summariser_whose_output_can_be_scored(panch, train, file_of, out):
    trained = train("summarizer", file_of(CHATS), "--direction", "h2h")
    assert (trained.code, trained.out) == (0, "")
    assert all(part in trained.err for part in ("Holding out 1 of 3", "of 3, whose validation"))
    assert "<polyline" in (out / "loss.svg").read_text()
    assert "is not empty" in train("summarizer", file_of(CHATS)).err

    written = panch("write", file_of(CHATS), "--model", out, *SHORT)
    assert [(row["id"], row["system"], row["reference"]) for row in rows_of(written)] == [
        (one["id"], "out", one["translated_summary"]) for one in CHATS
    ]
    assert "3 of 3 done" in written.err
    scored = panch("score", file_of(rows_of(written), name="written.jsonl"), "--json")
    assert "rouge1" in json.loads(scored.out)["systems"]["out"]
    other = panch("write", file_of(CHATS), "--model", out, "--direction", "e2e", *SHORT)
    assert "was trained for h2h, not e2e" in other.err
    assert "was trained on 3 of these 3 (warning)" in other.err


@pytest.mark.parametrize("direction", ["e2e", "h2e", "h2h"])
def test_multi_view_trains_and_writes_in_each_direction(
    panch, tiny_text_models, tiny_model, file_of, out, direction
):
    models = ("--base", tiny_text_models("bart"), "--sentence-encoder", tiny_model)
    options = ("--multi-view", "--direction", direction, "--epochs", 1, "--out", out)
    trained = panch("train", "summarizer", file_of(CHATS), *models, *options)
    assert trained.code == 0, trained.err

    written = rows_of(panch("write", file_of(CHATS), "--model", out, *SHORT))
    target = "translated_summary" if direction == "h2h" else "summary"
    assert [row["reference"] for row in written] == [one[target] for one in CHATS]
    for view in ("topic", "stage"):
        assert [len(row["views"][view]) for row in written] == [2, 2, 3]


def test_sources_with_summaries_train_english_to_english(train, file_of, out):
    pairs = file_of({"source": one["dialogue"], "summary": one["summary"]} for one in CHATS)
    assert train("summarizer", pairs, "--epochs", 1).code == 0
    assert TrainedTasks.read(out / "writer.json").direction == "e2e"


def test_multi_task_adds_the_turns_of_training_chats_only(sqlite, train, file_of, out):
    validation = file_of(CHATS[1:], name="validation.jsonl")
    options = ("--direction", "h2e", "--multi-task", "--validation", validation, "--queue")
    assert "has them too: 2" in train("summarizer", file_of(CHATS), *options).err
    assert queued(out) == [
        ["h2e", "Asha: Chai?\nRavi: Haan", "Ravi wants tea.", False],
        ["to_english", "Chai?", "Tea?", False],
        ["to_english", "Haan", "Yes", False],
        ["to_english", "Ravi chai lega.", "Ravi wants tea.", False],
        *(["h2e", one["translation"], one["summary"], True] for one in CHATS[1:]),
    ]
    work("training")
    assert set(TrainedTasks.read(out / "writer.json").tasks) == {"h2e", "to_english"}


@pytest.mark.parametrize(
    ("arguments", "without", "cause"),
    [
        (("summarizer", "--direction", "h2e"), "translation", "no chat has a translation"),
        (("summarizer", "--direction", "h2h"), "translated_summary", "column translated_summary"),
        (
            ("summarizer", "--multi-task"),
            "translation translated_summary",
            "no chat has a translation",
        ),
        (("summarizer",), "summary", "column summary"),
        (("translator",), "translation", "no chat has a translation"),
    ],
)
def test_a_file_that_lacks_what_is_to_be_learnt_is_refused(
    train, file_of, out, arguments, without, cause
):
    refused = train(*arguments, file_of(CHATS, without.split()))
    assert refused.code == 1
    assert cause in refused.err
    assert not out.exists()


def test_one_chat_or_no_file_is_too_little(train, file_of):
    assert "at least two" in train("summarizer", file_of(CHATS[:1])).err
    assert "name a parallel FILE" in train("translator").err


def test_write_names_chats_that_it_skips_or_cuts(panch, tiny_text_model, file_of):
    rows = [CHATS[0] | {"translation": "Asha: Chai?"}, CHATS[1] | {"translation": ""}, CHATS[2]]
    command = ("write", file_of(rows), "--model", tiny_text_model, "--direction", "h2e", *SHORT)
    written = panch(*command, "--max-source-tokens", 40, "--system", "mine")
    assert [(row["id"], row["system"]) for row in rows_of(written)] == [("key", "mine")]
    assert (
        "(id tea): the numbers of turns differ: 2 in the chat, 1 in its translation (skipped)"
        in written.err
    )
    assert "(id bus): it has no translation (skipped)" in written.err
    assert "(id key): the model read only its beginning" in written.err
    assert panch(*command, "--strict").code == 1


def test_a_table_trains_a_translator_whose_output_can_be_scored(panch, train, file_of, out):
    table = out.parent / "pairs.tsv"
    table.write_text("Yes 😂\tJi 😂\n" * 30)
    validation = out.parent / "validation.csv"
    validation.write_text("english,hinglish\nYes!,Ji\n")
    recipe = ("--epochs", 1, "--batch-size", 1, "--learning-rate", 0.03, "--max-new-tokens", 8)
    assert train("translator", table, "--validation", validation, *recipe).code == 0

    translated = panch(
        "translate", file_of([{"en": "Yes 🎉", "hinglish": "Ji 🎉"}]), "--model", out
    )
    assert "warning" not in translated.err
    scored = panch("score", file_of(rows_of(translated)), "--metrics", "chrf", "--json")
    assert json.loads(scored.out)["systems"]["out"]["chrf"] == pytest.approx(100)


def test_translate_gives_each_turn_and_summary_a_row(panch, tiny_text_model, file_of):
    translated = panch("translate", file_of(CHATS[:1]), "--model", tiny_text_model, *SHORT)
    assert [(row["id"], row["source"], row["reference"]) for row in rows_of(translated)] == [
        ("tea/1", "Tea?", "Chai?"),
        ("tea/2", "Yes", "Haan"),
        ("tea/summary", "Ravi wants tea.", "Ravi chai lega."),
    ]
    assert "neither a chat model nor trained" in translated.err


def test_a_campaign_gives_its_accepted_translations_and_no_others(sqlite, train, out):
    campaign = campaign_of_chats([f"Host: Room {n}" for n in range(4)], review_share=1)
    assignments = [claim(members.add(campaign, name)) for name in "abcd"]
    for assignment in assignments:
        translate(assignment, ["Room mein"], "Aa raha hai.")
    command = ("translator", "--campaign", "chats", "--queue")
    assert "no accepted translations" in train(*command).err

    edited, accepted, returned, _ = Translation.objects.order_by("pk")
    reviewer = members.add(campaign, "ravi", role="reviewer")
    review(edited, reviewer, texts=["Kamre mein", "Aa raha hai."])
    review(accepted, reviewer)
    review(returned, reviewer, send_back=True, note="Again")
    assert "Holding out 1 of 2" in train(*command).err
    assert sorted(target for _, _, target, _ in queued(out)) == [
        *("Aa raha hai.", "Aa raha hai.", "Kamre mein", "Room mein")
    ]


def test_a_cancelled_job_resumes(sqlite, panch, train, file_of, out, monkeypatch):
    command = ("translator", file_of(CHATS), "--queue")
    assert train(*command).code == 0
    with monkeypatch.context() as meddling:
        meddling.setattr(
            callback.ReportingCallback,
            "on_save",
            lambda *_, **__: trainings.cancel(Training.objects.get()),
        )
        work("training")
    assert "Cancelled" in panch("trainings").out

    assert train(*command).code == 0
    work("training")
    listed = panch("trainings").out.split("Training 2, a translator")[1]
    assert all(part in listed for part in ("Done", "Resuming after step 1", "Step 3 of 3"))
    assert not (out / trainings.PAIRS_FILE).exists()


def test_a_folder_with_no_tokenizer_writes_nothing_and_fails(panch, tiny_text_model, file_of, out):
    shutil.copytree(tiny_text_model, out, ignore=shutil.ignore_patterns("tokenizer*"))
    outcome = panch("write", file_of(CHATS), "--model", out, *SHORT)
    assert (outcome.code, outcome.out) == (1, "")
    assert "it has no tokenizer" in outcome.err


def test_cut_texts_are_marked_in_the_output_and_counted_when_scored(
    panch, tiny_text_model, file_of
):
    chats = [CHATS[0], CHATS[1] | {"dialogue": "Dev: so much to say\n" * 9}]
    flags = ("--model", tiny_text_model, "--system", "tiny", "--max-source-tokens", 40, *SHORT)
    rows = rows_of(panch("write", file_of(chats, without=["translation"]), *flags))
    assert [(row["source_cut"], row["summary_cut"]) for row in rows] == [
        (False, True),
        (True, True),
    ]
    scored = panch("score", file_of(rows), "--metrics", "chrf", "--json")
    assert json.loads(scored.out)["cut"]["tiny"] == {
        "source_cut": 1,
        "summary_cut": 2,
        "text_cut": 0,
    }
    assert "summaries cut short: 2" in scored.err
    translated = rows_of(panch("translate", file_of(CHATS[:1]), "--model", tiny_text_model, *SHORT))
    assert {row["output_cut"] for row in translated} == {True}
