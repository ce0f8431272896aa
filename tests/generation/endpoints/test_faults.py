"""What servers do wrong, each against a stand-in. All text is model-written."""

import socket
import time

import pytest

from annotation.kinds.systems import changes
from generation.endpoints import uses
from generation.models import Endpoint, Job
from generation.systems import writing
from tests.support.endpoints import Reply, serving
from tests.support.study import corpus_of, record
from tests.support.translation import work

pytestmark = pytest.mark.usefixtures("sqlite")
LONG = "The ferry left the harbour at dawn. " * 100  # 700 words


def run(model, texts=("Rain fell all day.", "ODD text.")):
    corpus = corpus_of([record(number, text) for number, text in enumerate(texts)])
    changes.run(corpus, None, model=model)
    work()
    return corpus.systems.get()


def written(system):
    return dict(system.outputs.values_list("document__external_id", "text"))


def only_for_the_odd_one(stand_in, reply):
    stand_in.answer = lambda prompt: reply if "ODD" in prompt else "Rain."


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply("It ra", finish_reason="length"), "the reply was cut at its token limit"),
        (Reply(None, "length", {"reasoning": "Hm"}), "the reply was cut at its token limit"),
        (Reply(None), "the reply was empty"),
        (Reply(" \n"), "the reply was empty"),
        (Reply("<think>Let me see"), "the reply was empty"),
        (Reply(None, message={"refusal": "No."}), "the model refused"),
        (Reply("It", finish_reason="content_filter"), "the model refused"),
        (Reply("I’m sorry, but I can’t help with that."), "the model refused"),
        (Reply("It was filtered by our content management policy", status=400), "model refused"),
        (Reply("It ra", finish_reason="abort"), "the server broke off its reply"),
        (Reply("This model's maximum context length is 4096", status=400), "longer than the"),
        (Reply("Context size has been exceeded.", status=500), "longer than the"),
        (Reply(body={"error": {"type": "exceed_context_size_error"}}), "longer than the"),
        (Reply("Unknown field: seed", status=422), "answered 422: Unknown field: seed"),
        (Reply(body="<html>Sign in</html>"), "not a chat completion"),
        (Reply(body={"choices": []}), "not a chat completion"),
        (Reply("Busy", status=503), "the server answered 503: Busy"),
        (Reply("Slow down", status=429), "rate limit"),
    ],
)
def test_a_bad_reply_is_reported_by_id_and_never_stored(stand_in, reply, cause):
    only_for_the_odd_one(stand_in, reply)
    system = run(stand_in.register())
    [(found, ids)] = uses.faults(system.endpoint_use).items()
    assert (cause in found, ids, written(system)) == (True, ["1"], {"0": "Rain."})
    assert sum("ODD" in prompt for prompt in stand_in.prompts) <= 4
    assert system.is_finished


@pytest.mark.parametrize(
    "reply",
    [
        Reply("<think>As a model by Acme…</think>\n\nOdd."),
        Reply("As a model by Acme…\n</think>Odd."),
        Reply("Odd.", message={"reasoning_content": "Acme", "reasoning": "Acme"}),
        Reply([{"type": "thinking", "thinking": "Acme"}, {"type": "text", "text": "Odd."}]),
        Reply("O\0dd.\ud83d"),
    ],
)
def test_only_the_answer_is_stored(stand_in, reply):
    only_for_the_odd_one(stand_in, reply)
    assert written(run(stand_in.register()))["1"] == "Odd."


def test_a_summary_that_quotes_an_apology_is_no_refusal(stand_in):
    only_for_the_odd_one(stand_in, Reply("Sorry, I can't come: that is Asha's news."))
    assert len(written(run(stand_in.register()))) == 2


@pytest.mark.parametrize(
    ("tokens_read", "is_cut"),
    [
        (lambda words: min(words, 256), True),
        # Over the 700 words, so only the round count gives these away.
        (lambda words: min(2 * words, 1024), True),
        (lambda words: 1026, True),
        (lambda words: words + 1024 - 709, False),  # round by chance
        (lambda words: words + 100, False),
        (lambda words: 0, False),
    ],
)
def test_a_prompt_that_the_server_cut_silently_is_found(stand_in, tokens_read, is_cut):
    stand_in.answer = lambda prompt: Reply(prompt_tokens=tokens_read(len(prompt.split())))
    system = run(stand_in.register(), [LONG])
    assert len(stand_in.prompts[0].split()) == 709
    cut = {"the server seems to have cut the prompt to its context": ["0"]}
    assert (uses.faults(system.endpoint_use), len(written(system))) == (
        (cut, 0) if is_cut else ({}, 1)
    )


def test_a_retry_waits_as_long_as_the_server_asks(stand_in):
    times = []

    def answer(prompt):
        times.append(time.monotonic())
        return (
            Reply("Later", status=429, headers={"Retry-After": 1}) if len(times) == 1 else "Rain."
        )

    stand_in.answer = answer
    assert written(run(stand_in.register(), ["Rain fell."])) == {"0": "Rain."}
    assert times[1] - times[0] >= 1


@pytest.mark.slow
def test_a_request_that_hangs_is_given_up(stand_in):
    only_for_the_odd_one(stand_in, Reply(seconds=30))
    system = run(stand_in.register(timeout_seconds=1))
    assert uses.faults(system.endpoint_use) == {"the server did not answer within 1 s": ["1"]}
    assert len(stand_in.prompts) == 1 + 4


@pytest.mark.parametrize(
    ("reply", "error", "requests"),
    [
        (Reply("Incorrect key: sk-se***et", status=401), "refused the key in LAB_KEY (401)", 2),
        (Reply("No model for sk-secret", status=404), "(404): No model for …", 2),
        (Reply("Pay first", status=402), "has run out of credit (402)", 2),
        (
            Reply("Down", status=502),
            "8 requests in a row failed: the server answered 502: Down",
            40,
        ),
    ],
)
def test_what_would_fail_for_every_item_stops_the_job(
    stand_in, monkeypatch, reply, error, requests
):
    monkeypatch.setenv("LAB_KEY", "sk-secret")
    stand_in.answer = lambda prompt: reply
    model = stand_in.register(key_env="LAB_KEY", concurrency=2)
    system = run(model, [f"Text {number}." for number in range(50)])
    assert writing.progress(system).error.endswith(error)
    assert len(stand_in.prompts) <= requests
    assert (system.is_finished, Job.objects.get().attempt) == (False, 1)


def test_texts_follow_no_redirect(stand_in):
    with serving() as other:
        moved = Reply(status=307, headers={"Location": f"{other.url}/chat/completions"})
        stand_in.answer = lambda prompt: moved
        assert "redirects" in writing.progress(run(stand_in.register())).error
        assert other.prompts == []


def test_a_server_that_is_down_stops_the_job(stand_in):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        system = run(stand_in.register(url=f"http://127.0.0.1:{closed.getsockname()[1]}/v1"))
    assert "cannot be reached" in writing.progress(system).error


def test_a_key_goes_only_to_the_endpoint_that_names_it(stand_in, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "private")
    system = run(stand_in.register(), ["Rain fell."])
    assert "private" not in str(stand_in.headers[0])

    Endpoint.objects.update(key_env="LAB_KEY")
    changes.run(system.corpus, None, model="endpoint:lab", name="second")
    work()
    assert "LAB_KEY, which is not set" in Job.objects.filter(state="failed").get().error
    monkeypatch.setenv("LAB_KEY", "sk-secret\n")
    changes.run(system.corpus, None, model="endpoint:lab", name="second")
    work()
    assert [one["Authorization"] for one in stand_in.headers] == [None, "Bearer sk-secret"]


def test_one_system_never_mixes_two_models(stand_in):
    only_for_the_odd_one(stand_in, Reply("Odd.", model="another-7b"))
    system = run(stand_in.register(concurrency=1))
    assert "now answers as another-7b" in writing.progress(system).error
    assert written(system) == {"0": "Rain."}


@pytest.mark.parametrize(
    ("parameters", "sent"),
    [
        ({}, {"temperature": 0, "max_tokens": 1024}),
        ({"seed": 3, "max_tokens": 50}, {"temperature": 0, "seed": 3, "max_tokens": 50}),
        ({"temperature": None, "max_completion_tokens": 9000}, {"max_completion_tokens": 9000}),
    ],
)
def test_an_admins_parameters_replace_panchs(stand_in, parameters, sent):
    run(stand_in.register(parameters=parameters), ["Rain fell."])
    [body] = stand_in.bodies
    assert body == {"model": "stand-in-1b", "messages": body["messages"], **sent}
