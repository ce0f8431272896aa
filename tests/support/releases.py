"""Campaigns with something of everything that a release must carry. The answers are simulated."""

import io
import json
import random
from zipfile import ZipFile

import pandas as pd

from annotation.engine.sources import reveal
from annotation.kinds.admissibility.questions import FIELDS
from annotation.kinds.rating import questions
from annotation.kinds.systems import setup
from annotation.models import Assignment
from annotation.releases import making
from annotation.releases.choices import Choices
from annotation.releases.folder import SUMS, Folder
from annotation.setup import campaigns
from corpora.formats.candidates import CandidateRecord
from generation.ml.metrics import catalog
from generation.models import Selection
from generation.systems import scoring
from tests.support import rating, study, translation
from tests.support.study import claim, submit

SOURCE_WORD = "zanzibar"  # in every source and reference, and nowhere else
TEXTS = ("=One.", "Two, then.", "=One.", "हाँ 😂 na")
HINGLISH = ("kal office aao", "haan theek hai", "meeting cancel ho gayi", "okay see you")
SHARES = (2, 1, 1)


def judged(documents=24):
    candidates = [CandidateRecord(text, length=7 + at) for at, text in enumerate(TEXTS)]
    records = [
        study.record(f"{documents - n:03}", f"To {SOURCE_WORD} {n}.", candidates, SOURCE_WORD)
        for n in range(documents)
    ]
    corpus = study.corpus_of(records)
    campaign = campaigns.create("pilot", kind="admissibility", corpus=corpus, overlap=3)
    draw = random.Random(0)
    for member in study.team(campaign, 3):
        for _ in range(documents - (member.name == "ann-2")):
            reveal(assignment := claim(member))
            _answer(assignment, FIELDS, lambda: draw.random() < 0.75)
    for task in campaign.tasks.all():
        pick = draw.choice(list(task.candidate_set.candidates.order_by("position")))
        Selection.objects.create(candidate_set=task.candidate_set, by="quality", candidate=pick)
    ruled = campaign.tasks.earliest("pk")
    ruled.adjudications.create(author=member.person).rulings.create(
        candidate=ruled.candidate_set.candidates.earliest("position"), question="content", value=0
    )
    return campaign


def rated(documents=24):
    corpus = rating.corpus_of(
        documents, dialogue=f"Host: {SOURCE_WORD}?", summary=f"{SOURCE_WORD}."
    )
    draw, words = random.Random(0), ["the", "guest", "is", "coming", SOURCE_WORD[:4], "."]
    for number in range(documents):
        texts = {name: " ".join(draw.choices(words, k=5)) for name in ("one", "two", "three")}
        rating.add_systems(corpus, texts | {"twin": texts["one"]}, ids=[str(number)])
    campaign = campaigns.create("pilot", kind="rating", corpus=corpus, overlap=2)
    setup.change(campaign)
    scoring.order(corpus, ["rouge", "chrf"], catalog.Settings())
    for queue in ("default", "gpu"):
        translation.work(queue)
    for member in study.team(campaign, 2):
        while isinstance(assignment := claim(member), Assignment):
            _answer(assignment, questions.FIELDS, lambda: draw.randint(1, 5))
    return campaign


def translated(documents=24):
    chats = [
        translation.chat(documents - n, f"Host: To {SOURCE_WORD}\nGuest: Okay", f"{SOURCE_WORD}.")
        for n in range(documents)
    ]
    drafts = {"draft_model": "/srv/models/hinglish", "draft_share": 0.5}
    campaign = translation.campaign_of_chats(chats, slug="pilot", twice_share=0.3, **drafts)
    translation.machine_translate()
    draw, team = random.Random(0), study.team(campaign, 2)
    for member in team * documents:
        if isinstance(assignment := claim(member), Assignment):
            turns = [" ".join(draw.sample(HINGLISH, 2)) for _ in range(2)]
            translation.translate(assignment, turns, draw.choice(HINGLISH))
    translation.work()
    return campaign


CAMPAIGNS = {"admissibility": judged, "rating": rated, "translation": translated}


def _answer(assignment, fields, vote):
    answers = [
        {"candidate": pk} | {f: vote() for f in fields} for pk in sorted(assignment.shown_order)
    ]
    submit(assignment, {"answers": answers})


def made(campaign, name="v1", **choices):
    release = making.ask(campaign, name, Choices(**{"shares": SHARES} | choices))
    translation.work()
    release.refresh_from_db()
    assert release.state == "ready", release.failure
    return release


def unpacked(release, into):
    zipped = ZipFile(io.BytesIO(b"".join(making.chunks(release))))
    zipped.extractall(into)
    return into / zipped.namelist()[0].partition("/")[0]


def everything_in(folder):
    """As one text, with the tables decoded."""
    return "\n".join(
        pd.read_parquet(path).to_json(force_ascii=False)
        if path.suffix == ".parquet"
        else path.read_text()
        for path in folder.rglob("*")
        if path.is_file()
    )


def statistics(folder):
    return {
        name: one["rows"]
        for name, one in json.loads((folder / "statistics.json").read_text()).items()
    }


def sum_again(folder):
    """As someone would who wants a change to pass."""
    release = Folder(folder)
    lines = [f"{release.sha256(path)}  {path}\n" for path in release.paths if path != SUMS]
    (folder / SUMS).write_text("".join(lines))
