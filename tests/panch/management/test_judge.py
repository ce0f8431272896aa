import json

import pytest

from tests.support.judges import ALL_YES, shown
from tests.support.study import campaign_of
from tests.support.translation import work

LAB = ("judge", "pilot", "--model", "endpoint:lab")


def test_a_judge_is_planned_started_listed_and_removed(sqlite, panch, stand_in):
    campaign_of(2)
    stand_in.answer = lambda prompt: "" if shown(prompt, "source") == "Source 1." else ALL_YES
    stand_in.register()
    planned = panch(*LAB, "--dry-run")
    assert ("<guidelines>" in planned.out, "takes 4 requests" in planned.err) == (True, True)
    assert "No judges yet" in panch("judge", "pilot").err
    assert "The texts go to 127.0.0.1" in panch(*LAB).err
    work()
    listed = panch("judge", "pilot")
    assert listed.out == "lab (stand-in-1b): 2 of 4 summaries\n"
    assert "For 1 id, the reply was empty: 1\n" in listed.err
    assert "takes 2 requests" in panch(*LAB).err
    assert "is stopped" in panch("judge", "pilot", "--stop", "lab").err
    assert "is removed" in panch("judge", "pilot", "--remove", "lab").err


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--model", "gpt2"], "give --model endpoint:NAME"),
        (["--model", "endpoint:lab"], "an admin registers one with `panch endpoint add`"),
        (["--wait"], "need --model"),
        (["--remove", "lab"], "there is no judge 'lab'; known: none"),
    ],
)
def test_a_mistake_is_explained(sqlite, panch, flags, cause):
    campaign_of()
    outcome = panch("judge", "pilot", *flags)
    assert (outcome.code, cause in outcome.err) == (1, True)


def test_with_wait_it_works_by_itself_and_fails_if_no_reply_is_usable(site, stand_in):
    line = {"id": "n1", "source": "The zoo reopened.", "candidates": [{"text": "Zoo reopens."}]}
    (site.folder / "news.jsonl").write_text(json.dumps(line))
    site.run("import", "news.jsonl", "--corpus", "news")
    site.run("campaign", "create", "pilot", "--kind", "admissibility", "--corpus", "news")
    site.run("endpoint", "add", "lab", "--url", stand_in.url, "--model", "small")
    failing = site.start(*LAB, "--wait")
    assert failing.wait(300) == 1
    assert "For 1 id, the reply was not valid JSON: n1" in site.output(failing)
    stand_in.answer = lambda prompt: ALL_YES
    site.run(*LAB, "--wait")
    row = json.loads(site.run("export", "pilot", "--table", "model-votes", "--format", "jsonl").out)
    assert (row["document"], row["annotator"], row["truthful"]) == ("n1", "lab", True)
