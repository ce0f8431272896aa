import pytest

from annotation.kinds.systems import setup
from annotation.models import Campaign
from annotation.setup import campaigns
from generation.models import Score, System
from tests.support.people import client_of, lead_of
from tests.support.rating import campaign_of, corpus_of
from tests.support.study import claim, team
from tests.support.translation import work
from tests.support.uploads import CHATS, confirmed, creator, draft, offering, send

pytestmark = pytest.mark.usefixtures("sqlite")

PAGE = "/campaigns/pilot/systems/"


@pytest.fixture
def lead():
    campaign = campaigns.create("pilot", kind="rating", corpus=corpus_of(2))
    return client_of(lead_of(campaign).person)


def post(lead, path, data=None):
    return lead.post(f"{PAGE}{path}/", data or {}, follow=True).text


def uploaded(lead, holds, text, **options):
    sent = send(lead, text, "mine.csv", f"/campaigns/pilot/import/{holds}/")
    lead.post(sent.url, {"reread": "yes", **options})
    return confirmed(lead, sent).text


def test_a_lead_runs_an_offered_model_and_never_a_path(lead, tiny_text_model, tmp_path):
    assert "Nothing was changed" in post(lead, "run", {"run-model": tiny_text_model})
    assert not System.objects.exists()
    with offering(tmp_path, tiny=tiny_text_model):
        assert "is queued" in post(lead, "run", {"run-model": "folder:tiny", "run-beam": 1})
    system = System.objects.get()
    assert "Summarise the rest" in post(lead, f"{system.pk}/cancel")
    post(lead, f"{system.pk}/carry-on")
    work("gpu")
    page = lead.get(PAGE).text
    assert ("2 chats are up for rating" in page, str(tmp_path) in page) == (True, False)


def test_summaries_and_scores_are_uploaded_and_bad_rows_are_named(lead):
    page = uploaded(lead, "summaries", "id,summary\n0,First.\n1,Second.\n9,Stray.\n")
    assert "2 summaries added" in page
    assert "The corpus has no chat with the id" in page
    scores = "id,system,judge\n0,mine,0.5\n1,mine,0.7\n"
    page = uploaded(lead, "scores", scores, signature="Judge 2")
    assert ("2 scores added" in page, "Judge 2" in page) == (True, True)
    post(lead, f"metrics/imported/{Score.objects.first().metric_id}/remove")
    assert not Score.objects.exists()


def test_a_lead_renames_a_system_and_an_imported_metric(lead):
    uploaded(lead, "summaries", "id,summary\n0,First.\n")
    uploaded(lead, "scores", "id,system,score\n0,mine,0.5\n")
    system, metric = System.objects.get().pk, Score.objects.get().metric_id
    assert "1 to 100 printable" in post(lead, f"{system}/rename", {"name": " "})
    post(lead, f"{system}/rename", {"name": "<b>T5</b>"})
    page = post(lead, f"metrics/imported/{metric}/rename", {"name": "COMET"})
    assert "<strong>&lt;b&gt;T5&lt;/b&gt;</strong>" in page
    assert "<strong>COMET</strong>" in page


def test_a_file_that_is_something_else_changes_nothing(lead):
    page = uploaded(lead, "summaries", "a,b\n1,2\n")
    assert ("This file cannot be used" in page, System.objects.exists()) == (True, False)


def test_a_lead_chooses_what_is_rated():
    campaign = campaign_of(5)
    lead, good = client_of(lead_of(campaign).person), System.objects.get(name="good")
    form = lead.get(PAGE).context["setup_form"]
    shown = {
        field.html_initial_name: field.value() or "" for field in form if field.name != "chosen"
    }
    page = post(lead, "lineup", shown | {"chosen": [good.pk], "sample_size": 2, "seed": 7})
    assert "2 chats are up for rating, each with the summaries of 1 system." in page


def test_a_file_of_chats_with_summaries_becomes_a_rating_campaign():
    data = CHATS.replace("summary\n", "summary,candidate_1,candidate_2\n").replace(
        "coming.\n", "coming.,Yes.,No.\n"
    )
    draft(creator(), data, kind="rating")
    campaign = Campaign.objects.get()
    assert sorted(campaign.system_names().values()) == ["system-1", "system-2"]


def test_a_change_from_a_page_opened_before_work_began_is_refused_and_not_called_saved(sqlite):
    campaign = campaign_of(2)
    lead = client_of(lead_of(campaign).person)
    as_opened = {"sample_size": 100, "seed": 0, "shown": ""}
    as_opened |= {f"initial-{name}": value for name, value in as_opened.items()}
    claim(*team(campaign, 1))
    for change in ({"seed": 7}, {"chosen": System.objects.first().pk}):
        page = post(lead, "lineup", as_opened | change)
        assert ("has begun, so all that" in page, "is saved" in page) == (True, False)
    assert "is saved" in post(lead, "lineup", as_opened | {"sample_size": 200})


def test_removing_the_only_ticked_system_puts_no_others_up_for_rating(sqlite):
    campaign = campaign_of(2)
    good = System.objects.get(name="good")
    setup.change(campaign, chosen=[good])
    page = post(client_of(lead_of(campaign).person), f"{good.pk}/remove")
    assert "only system ticked" in page
    assert list(campaign.rating_setup.systems.all()) == [good]
