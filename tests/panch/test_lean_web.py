"""A web process that serves only annotators never loads the libraries of the lead's pages."""

import json
import subprocess
import sys

from annotation.accounts import members
from tests.support import gold, preference, rating, study, translation

LARGE = {
    *("pandas", "pyarrow", "scipy", "torch", "sacrebleu", "jwt", "redis", "jsonschema"),
    "drf_spectacular.generators",
}
# Run in a process of its own, since this one has imported everything.
ANNOTATE = """
import json, sys
import panch.wsgi, panch.server, panch.web
from django.test import Client
from annotation.models import Person

client = Client(headers={"Host": "127.0.0.1"})
client.force_login(Person.objects.get(username="ann"))

def post(path, body={}):
    reply = client.post(f"/api/v1/{path}", body, content_type="application/json")
    assert reply.status_code == 200, (path, reply.content)
    return reply.json()

def answers(slug, task):
    if slug == "translation":
        return {"turns": ["Theek hai." for _ in task["turns"]], "summary": "Sab theek hai."}
    if slug == "preference":
        return {"choices": {"overall": None}}
    given = json.loads(sys.argv[1])[slug]
    return {"answers": [{"candidate": one["id"], **given} for one in task["candidates"]]}

for slug in ("admissibility", "rating", "preference", "translation"):
    assert client.get(f"/campaigns/{slug}/annotate/").status_code == 200
    while task := post(f"campaigns/{slug}/next/").get("assignment"):
        if "revealed" in task:
            post(f"assignments/{task['id']}/reveal/")
        post(f"assignments/{task['id']}/draft/", {"writer": "a", "sequence": 1, "edits": []})
        post(f"assignments/{task['id']}/submit/", answers(slug, task) | {"next": True})
    assert client.get(f"/api/v1/campaigns/{slug}/last/").status_code == 200
for page in ("/", "/account/", "/campaigns/admissibility/quiz/", "/healthz"):
    assert client.get(page).status_code == 200, page
panch.sweeper.dispute_counts.catch_up()  # `panch serve` sweeps in its web process
print(json.dumps(list(sys.modules)))
"""


def test_an_annotators_pages_and_cycle_import_no_large_library(sqlite, monkeypatch):
    checked = study.campaign_of(3, slug="admissibility")
    gold.make_gold(checked, "0", "quiz")
    gold.make_gold(checked, "1", "check")
    gold.configure(checked, quiz_pass_share=0, check_rate=1, pause_below=0.1)
    rated = rating.campaign_of(slug="rating")
    pairs = preference.campaign_of(slug="preference")
    for campaign in (checked, rated, pairs, translation.campaign_of_chats(slug="translation")):
        members.add(campaign, "ann")
    given = {
        "admissibility": {one.field: True for one in checked.questions},
        "rating": {one.field: 3 for one in rated.questions},
    }
    monkeypatch.setenv("DATABASE_URL", sqlite)

    done = subprocess.run(
        [sys.executable, "-c", ANNOTATE, json.dumps(given)], capture_output=True, text=True
    )

    assert done.returncode == 0, done.stderr
    assert not LARGE & set(json.loads(done.stdout))
    assert checked.members.get().assignments.filter(state="submitted").count() == 3
