import pytest

from generation.models import Budget, Endpoint
from tests.support.endpoints import Reply
from tests.support.study import campaign_of

pytestmark = pytest.mark.usefixtures("sqlite")


@pytest.fixture
def add(panch, stand_in):
    usual = ("endpoint", "add", "lab", "--url", stand_in.url, "--model", "small")
    return lambda *flags: panch(*usual, *flags)


def test_an_endpoint_is_added_changed_and_removed_without_a_request(panch, add, stand_in):
    assert [add("--key-env", "LAB_KEY").code, add().code] == [0, 0]
    assert "already exists" in add("--model", "large").err
    panch("endpoint", "set", "lab", "--concurrency", 9, "--parameters", '{"seed": 1}')
    panch("endpoint", "set", "lab", "--token-cap", 5)
    fields = ("model", "key_env", "concurrency", "parameters", "token_cap")
    assert Endpoint.objects.values_list(*fields).get() == ("small", "LAB_KEY", 9, {"seed": 1}, 5)
    campaign_of()
    panch("endpoint", "cap", "--campaign", "pilot", "--tokens", 7000)
    assert panch("endpoint", "list").out.splitlines() == [
        f"lab: small at {stand_in.url}, key in LAB_KEY",
        "Campaign pilot: 0 requests, 0 of 7,000 tokens",
    ]
    panch("endpoint", "cap", "--campaign", "pilot", "--none")
    panch("endpoint", "remove", "lab")
    assert (Budget.objects.get().token_cap, Endpoint.objects.count(), stand_in.bodies) == (
        None,
        0,
        [],
    )


@pytest.mark.parametrize(
    ("flag", "value", "cause"),
    [
        ("--url", "localhost:8000/v1", "Give an address such as"),
        ("--url", "http://localhost:port/v1", "Give an address such as"),
        ("--url", "http://me:secret@localhost/v1", "may hold no password"),
        ("--url", "http://localhost/v1?key=secret", "may hold no password"),
        ("--key-env", "sk-secret", "not the key"),
        ("--key-env", "PANCH_SECRET_KEY", "the site’s own secrets"),
        ("--parameters", "seed=1", "valid JSON"),
        ("--parameters", "[1]", "a JSON object"),
        ("--parameters", '{"stream": true}', "Panch sets stream itself"),
        ("--parameters", '{"max_tokens": "many"}', "a whole number"),
        ("--concurrency", "0", "greater than or equal to 1"),
    ],
)
def test_a_bad_value_is_refused_and_not_repeated(add, flag, value, cause):
    outcome = add(flag, value)
    assert (outcome.code, Endpoint.objects.count()) == (1, 0)
    assert f"{flag}: " in outcome.err
    assert cause in outcome.err
    assert "secret@" not in outcome.err
    assert "-secret" not in outcome.err


def test_the_test_says_what_the_server_can_do(panch, add, stand_in):
    add()
    stand_in.answer = lambda prompt: {"verdict": True} if "JSON" in prompt else "Paris"
    assert panch("endpoint", "test", "lab").out.endswith("“Paris” It keeps to a JSON schema.\n")
    assert stand_in.bodies[1]["response_format"]["type"] == "json_schema"
    stand_in.answer = lambda prompt: Reply("Yes", prompt_tokens=0)
    said = panch("endpoint", "test", "lab").out
    assert "does not keep to a JSON schema" in said
    assert "reports no usage" in said
    stand_in.answer = lambda prompt: Reply(status=401)
    assert "the endpoint lab needs a key (401)" in panch("endpoint", "test", "lab").err
