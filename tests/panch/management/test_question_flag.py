"""`panch campaign create --questions`, `campaign set --questions` and `campaign questions`."""

import pytest

from annotation.models import Campaign
from annotation.setup import guidelines
from tests.support import rating, study
from tests.support.questions import FILE

pytestmark = pytest.mark.usefixtures("sqlite")


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "questions.yaml").write_text(f"hide_source: true\n{FILE}")
    return path


@pytest.fixture
def create(panch):
    rating.add_systems(rating.corpus_of())
    return lambda *more, kind="rating": panch(
        "campaign", "create", "pilot", "--kind", kind, "--corpus", "chats", *more
    )


def keys():
    return [question.field for question in Campaign.objects.get().questions]


def test_a_campaign_asks_the_questions_of_a_file(create, file):
    assert create("--questions", file).code == 0
    campaign = Campaign.objects.get()
    assert keys() == ["faithful", "brevity", "tone", "errors", "why"]
    assert campaign.hides_source
    assert campaign.guideline_version == 1
    assert "- **7:** Tight" in guidelines.current(campaign).text
    assert "Coherence" not in guidelines.current(campaign).text


def test_a_preset_goes_by_its_name(create):
    assert create("--questions", "admissibility").code == 0
    assert keys() == ["content", "truthful", "grammatical"]


def test_a_bad_file_makes_no_campaign(create, file):
    file.write_text(FILE.replace("to: 7", "too: 7"))
    done = create("--questions", file)
    assert done.code == 1
    assert f"{file}: question 2 (brevity): 'too' is not among" in done.err
    assert not Campaign.objects.exists()


def test_a_missing_file_is_named_with_the_presets(create):
    said = create("--questions", "spans").err
    assert "spans: No such file or directory; nor is it a preset (gupshup, admis" in said


def test_a_preference_is_sent_to_its_own_kind(create, file):
    assert "create a campaign of the kind preference" in create("--questions", "preference").err
    said = create("--questions", file, kind="preference").err
    assert "question 1 (faithful): a preference campaign cannot ask a yes-no" in said


def test_a_kind_with_fixed_questions_takes_none(panch, file):
    study.campaign_of()
    done = panch("campaign", "set", "pilot", "--questions", file)
    assert "admissibility campaigns take no questions of your own" in done.err


def test_the_printed_questions_can_be_edited_and_set(panch, create, file):
    create()
    rating.rate_everything(Campaign.objects.get(), "asha")
    printed = panch("campaign", "questions", "pilot").out
    file.write_text(printed.replace("grammatical and natural", "well formed"))
    done = panch("campaign", "set", "pilot", "--questions", file)
    assert done.err == "The questions are saved as version 2.\n"
    assert Campaign.objects.get().questions[2].wording == "Is each sentence well formed?"
    done = panch("campaign", "set", "pilot", "--questions", "error-spans")
    assert done.code == 1
    assert "since they have been answered, but 'coherence' is removed" in done.err
