import pytest

from annotation.kinds.systems import changes
from generation.endpoints.privacy import public_settings
from tests.support import articles
from tests.support.endpoints import Reply
from tests.support.people import client_of, lead_of
from tests.support.translation import work


@pytest.mark.parametrize(
    "settings",
    [
        {"temperature": 0.7, "seed": 1, "max_tokens": 800, "reasoning_effort": "low"},
        {"chat_template_kwargs": {"enable_thinking": False}, "logit_bias": {"50256": -100}},
        {"stop_token_ids": [2, 7], "top_p": None},
    ],
)
def test_what_a_reader_needs_to_repeat_the_work_is_public(settings):
    assert public_settings(settings) == settings


@pytest.mark.parametrize(
    ("settings", "public"),
    [
        ({"api_base": "http://gpu7.lab:8000"}, {"api_base": "[withheld]"}),
        ({"fallbacks": ["sk-3fA9", "auto"]}, {"fallbacks": ["[withheld]", "auto"]}),
        ({"metadata": {"user": "asha"}}, {"metadata": {"user": "[withheld]"}}),
        ({"password": 123456, "token": "abc"}, {"password": "[withheld]", "token": "[withheld]"}),
        ({"gpu7.lab": 1, "seed": 1}, {"seed": 1, "[withheld]": "[withheld]"}),
    ],
)
def test_addresses_and_secrets_are_withheld(settings, public):
    assert public_settings(settings) == public


def test_a_lead_sees_no_secret_and_no_folder_even_in_a_servers_error(sqlite, stand_in):
    campaign, path = articles.campaign_of(), "/home/ravi/llama.gguf"
    model = stand_in.register(model=path, parameters={"proxy": "sk-3fA9", "seed": 7})
    stand_in.answer = lambda prompt: Reply(f"{path} takes no proxy sk-3fA9", status=400)
    changes.run(campaign, None, model=model)
    work()
    lead = client_of(lead_of(campaign).person)
    pages = ("systems/", f"systems/endpoint/?model={model}", f"judges/new/?model={model}")
    seen = "".join(lead.get(f"/campaigns/news/{page}").text for page in pages)
    assert ("llama.gguf takes no proxy …" in seen, "seed 7" in seen) == (True, True)
    assert ("sk-3fA9" in seen, "ravi" in seen) == (False, False)
