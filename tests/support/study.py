"""Small campaigns, and annotators who work through the engine or over HTTP."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier
from urllib.request import Request, urlopen

from django.db import connection
from django.db.models import F
from django.test import Client

from annotation import engine, kinds
from annotation.accounts import credentials, members
from annotation.engine.sources import reveal
from annotation.models import Assignment
from annotation.setup import campaigns
from corpora.formats.candidates import CandidateRecord
from corpora.formats.sources import SourceRecord
from generation.importing import import_records


def record(id, source=None, candidates=(), summary=""):
    candidates = [CandidateRecord(c) if isinstance(c, str) else c for c in candidates]
    return SourceRecord("line 1", str(id), True, source or f"Source {id}.", summary, candidates)


def corpus_of(records, slug="news"):
    return import_records(slug, records, file_name="test.jsonl").corpus


def campaign_of(tasks=1, *, overlap=5, texts=("Short.", "Rather longer."), slug="pilot"):
    corpus = corpus_of([record(number, candidates=texts) for number in range(tasks)], slug)
    return campaigns.create(slug, kind="admissibility", corpus=corpus, overlap=overlap)


def team(campaign, size):
    return [members.add(campaign, f"ann-{number}") for number in range(size)]


def claim(member):
    return engine.claim(member, kinds.of(member.campaign))


def submit(assignment, payload, **options):
    return engine.submit(assignment, kinds.of(assignment.member.campaign), payload, **options)


def answers(candidate_ids, content=True, truthful=True, grammatical=True):
    votes = {"content": content, "truthful": truthful, "grammatical": grammatical}
    return {"answers": [{"candidate": pk, **votes} for pk in candidate_ids]}


def answer(assignment, revision=None, **votes):
    assignment = Assignment.objects.get(pk=assignment.pk)  # as a new request would
    reveal(assignment)
    return submit(assignment, answers(assignment.shown_order, **votes), revision=revision)


def answer_everything(member, **votes):
    done = []
    while isinstance(assignment := claim(member), Assignment):
        done.append(answer(assignment, **votes))
    return done


def pass_minutes(minutes):
    Assignment.objects.update(lease_ends_at=F("lease_ends_at") - timedelta(minutes=minutes))


def counted(campaign):
    """The names of the people whose answers count, by document id."""
    names = {task.document.external_id: [] for task in campaign.tasks.all()}
    for seat in campaign.seats.filter(assignment__state="submitted"):
        names[seat.task.document.external_id].append(seat.assignment.member.name)
    return {document: sorted(people) for document, people in names.items()}


def with_own_connection(action):
    try:
        return action()
    finally:
        connection.close()


def at_once(*actions):
    """Start the actions together, each on its own thread and database connection."""
    barrier = Barrier(len(actions))

    def run(action):
        barrier.wait()
        return with_own_connection(action)

    with ThreadPoolExecutor(len(actions)) as pool:
        return list(pool.map(run, actions))


class Caller:
    """An annotator who calls the API in this process."""

    def __init__(self, member):
        token = credentials.new_api_token(member.person)
        self.client = Client(headers={"Authorization": f"Token {token}"})

    def post(self, path, body=None):
        body = {} if body is None else body
        return self.client.post(f"/api/v1/{path}", body, content_type="application/json")

    def take(self, reveal=True):
        assignment = self.post("campaigns/pilot/next/").json()["assignment"]
        path = f"assignments/{assignment['id']}"
        if reveal:
            assert self.post(f"{path}/reveal/").json() == {"source": "Source 0."}
        return path, [candidate["id"] for candidate in assignment["candidates"]]


class Script:
    """An annotator outside Panch, who knows only the documented routes."""

    def __init__(self, address, token, campaign):
        self.address, self.token, self.campaign = address, token, campaign

    def post(self, path, body=None):
        headers = {"Authorization": f"Token {self.token}", "Content-Type": "application/json"}
        request = Request(f"{self.address}/api/v1/{path}", json.dumps(body or {}).encode(), headers)
        with urlopen(request, timeout=120) as response:
            return json.load(response)

    def step(self, **votes):
        """Answer a task if there is one. Returns the state that `next` gave."""
        reply = self.post(f"campaigns/{self.campaign}/next/")
        if reply["state"] == "assigned":
            path = f"assignments/{reply['assignment']['id']}"
            self.post(f"{path}/reveal/")
            shown = [candidate["id"] for candidate in reply["assignment"]["candidates"]]
            assert self.post(f"{path}/submit/", answers(shown, **votes))["counted"]
        return reply["state"]
