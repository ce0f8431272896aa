"""A command leaves the same entry in the log as the page that does the same thing."""

import pytest

from annotation.models import AuditEntry
from annotation.setup import campaigns
from tests.support import rating, study

pytestmark = pytest.mark.usefixtures("sqlite")


@pytest.fixture
def logged(panch):
    """Run a command, and return the (campaign, action, detail) of each entry that it adds."""

    def run(*arguments, code=0):
        known = list(AuditEntry.objects.values_list("pk", flat=True))
        assert (done := panch(*arguments)).code == code, done.err
        new = AuditEntry.objects.exclude(pk__in=known).order_by("pk")
        assert not new.exclude(actor=None).exists()
        return list(new.values_list("campaign__slug", "action", "detail"))

    return run


def test_each_change_to_the_systems_is_logged(logged, tmp_path, tiny_text_model):
    rating.campaign_of()
    (summaries := tmp_path / "mine.csv").write_text("id,summary\n0,The guest comes.\n")
    (scores := tmp_path / "scores.csv").write_text("id,system,own\n0,mine,3\n")
    steps = [
        (["import", summaries], "1 summaries added, 0 there already (mine)."),
        (["import-scores", scores], "1 scores added, 0 there already (own)."),
        (["rename", "mine", "ours"], "The system mine is now named ours."),
        (["rename-metric", "own", "new"], "The metric own is now named new."),
        (["remove-metric", "new"], "The metric new is removed."),
        (["score", "--metrics", "bleu,chrf"], "Scoring by BLEU, chrF is queued."),
        (["remove-metric", "bleu"], "BLEU is removed."),
        (["remove", "ours"], "The system ours is removed."),
        (
            ["run", "--model", tiny_text_model, "--name", "tiny"],
            "The system tiny is queued for the workers.",
        ),
        (["cancel", "tiny"], "The system tiny is stopped, and keeps its summaries so far."),
    ]
    for arguments, detail in steps:
        entries = logged("systems", *arguments, "--corpus", "pilot")
        assert entries == [("pilot", "Changed the systems", detail)]


def test_every_campaign_that_rates_the_corpus_hears_of_a_change_and_no_other(logged):
    corpus = rating.campaign_of().corpus
    campaigns.create("second", kind="rating", corpus=corpus)
    campaigns.create("translated", kind="translation", corpus=corpus)
    entries = logged("systems", "rename", "good", "best", "--corpus", "pilot")
    assert sorted(slug for slug, *_ in entries) == ["pilot", "second"]


def test_a_preview_or_a_refusal_is_not_logged(logged, tmp_path):
    rating.campaign_of()
    (file := tmp_path / "mine.csv").write_text("id,summary\n0,The guest comes.\n")
    assert logged("systems", "import", file, "--corpus", "pilot", "--preview") == []
    assert logged("systems", "rename", "good", "fair", "--corpus", "pilot", code=1) == []


def test_new_documents_and_their_generation_are_logged(logged, tmp_path, tiny_model):
    campaign = study.campaign_of()
    (file := tmp_path / "more.csv").write_text("id,source\nnew,Rain fell.\n")
    assert logged("import", file, "--corpus", "pilot", "--preview") == []
    assert logged("import", file, "--corpus", "pilot") == [
        ("pilot", "Added documents", "1 document added, 0 there already, 0 candidate sets added.")
    ]
    generate = ("generate", "--corpus", "pilot", "--model", tiny_model)
    entries, run = logged(*generate), campaign.corpus.runs.latest("pk")
    assert entries == [("pilot", "Started generation", f"2 sources in run {run.pk}")]
    assert logged(*generate) == []


def test_members_admins_and_their_tokens_are_logged(logged):
    study.campaign_of()

    def actions(*arguments):
        return [action for _, action, _ in logged(*arguments)]

    pilot = ("ann-1", "--campaign", "pilot")
    assert logged("member", "add", *pilot) == [
        ("pilot", "Added", "as annotator"),
        (None, "Made an API token", "ann-1"),
    ]
    assert actions("member", "remove", *pilot, "--votes", "discard") == ["Excluded"]
    assert actions("member", "restore", *pilot) == ["Restored"]
    assert actions("member", "link", *pilot, "--revoke") == [
        "Ended the links, tokens and password of"
    ]
    assert actions("admin", "reset", "ann-1") == ["Made a password-reset link"]
    assert actions("admin", "erase", "ann-1", "--yes")[-1] == "Erased a person"
    assert not AuditEntry.objects.filter(detail__contains="ann-1").exists()
