import json
import re

import pytest
from django.utils.html import strip_tags

from annotation.setup import campaigns
from generation.ml.text_models.settings import Decoding
from generation.models import Output
from generation.systems import writing
from tests.support.people import client_of, lead_of
from tests.support.rating import add_systems, campaign_of, corpus_of
from tests.support.text_models import CHATS
from tests.support.translation import work

pytestmark = pytest.mark.usefixtures("sqlite")


def set_page(campaign):
    lead = client_of(lead_of(campaign).person)
    return lead, lead.get(f"/campaigns/pilot/sets/{campaign.tasks.get().pk}/").text


def test_a_lead_sees_each_turn_with_its_topic_and_stage():
    campaign = campaign_of(dialogue="Om: hi\nZoya: <b>yo</b>\nOm: tea?")
    views = {"topic": [0, 0, 1], "stage": [0, 2, 2]}
    Output.objects.filter(system__name="fair").update(views=views)

    lead, page = set_page(campaign)

    [shown] = re.findall(r'<details class="views">.*?</details>', page, re.DOTALL)
    assert "How fair divided this chat" in shown
    assert " ".join(strip_tags(shown).split()).endswith(
        "1 1 Om: hi 1 3 Zoya: &lt;b&gt;yo&lt;/b&gt; 2 3 Om: tea?"
    )
    found = lead.get(f"/api/v1/campaigns/pilot/sets/{campaign.tasks.get().pk}/").json()
    by_system = {one["system"]: one["views"] for one in found["candidates"]}
    assert by_system == {"good": None, "fair": views, "poor": None}


@pytest.mark.slow
def test_a_multi_view_model_runs_as_a_system(panch, tiny_text_models, tiny_model, tmp_path):
    (file := tmp_path / "chats.jsonl").write_text("\n".join(map(json.dumps, CHATS)))
    models = ("--base", tiny_text_models("bart"), "--sentence-encoder", tiny_model)
    out = tmp_path / "views"
    assert panch("train", "summarizer", file, "--multi-view", *models, "--out", out).code == 0
    add_systems(corpus := corpus_of())

    writing.start(corpus, str(out), Decoding(max_new_tokens=4))
    work("gpu")

    _, page = set_page(campaigns.create("pilot", kind="rating", corpus=corpus))
    assert "How views divided this chat" in page
