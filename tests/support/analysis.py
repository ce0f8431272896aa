"""A translated chat, and the job that tags and measures it."""

from annotation.accounts import members
from annotation.kinds.translation import analysis
from annotation.kinds.translation.analysis import refresh
from annotation.models import Snapshot, Translation
from generation.models import Job
from generation.queue import jobs
from tests.support.study import claim
from tests.support.translation import translate, work

CHAT = "Host: Come to the office tomorrow\nGuest: Okay"
TURNS = ["Kal tum office aa jaana", "Okay"]  # H H E H H, and E
PAGE = "/campaigns/chats/statistics/"


def submit(campaign, name="asha", turns=TURNS):
    assignment = claim(members.add(campaign, name))
    translate(assignment, turns)
    return Translation.objects.get(assignment=assignment)


def snapshot():
    work()
    return Snapshot.objects.get().report


def corpus(part="turns"):
    return snapshot()["groups"]["all"][part]


def run_next(find_entities=None):
    job = Job.objects.filter(task=analysis.JOB.name, state="queued").first()
    jobs.run(job.pk, lambda job: refresh.refresh(job, find_entities), worker="test")
