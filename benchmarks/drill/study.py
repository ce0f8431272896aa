"""The drill's two simulated campaigns, and the work that keeps them going."""

from itertools import count

from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.accounts import credentials, members
from annotation.imports import uploads
from annotation.kinds.translation import setup
from annotation.models import Campaign, Person, Upload
from annotation.setup import campaigns
from annotation.setup.from_upload import Plan
from corpora.chats import import_chats
from corpora.models import Corpus
from generation.overgeneration import runs
from tests.support.models import SENTENCES
from tests.support.services import eventually
from tests.support.study import corpus_of, record
from tests.support.translation import chat

JUDGES, TRANSLATORS = 6, 3
# A beam this wide makes each source a batch of its own, so a job is saved in several parts.
LENGTHS, BEAM = (12, 13, 14, 15), 30
# Longer than any drill, so that no answer is late and each must count.
LEASE_MINUTES = 24 * 60
UPLOADED_SOURCES = 40_000


class Study:
    def __init__(self, model: str) -> None:
        self.ids = count()
        self.add_ready_tasks()
        self.add_chats()
        self.judging = _campaign("sentences", "admissibility", overlap=3)
        # Each submit of a translation asks for a job, so these requests reach for the broker.
        self.translating = _campaign("chats", "translation", overlap=2)
        setup.change(self.translating, trial_size=0, review_share=0, uses_ner=False)
        self.run, _ = runs.start(self.judging.corpus, model=model, lengths=LENGTHS, beam=BEAM)

    def add_ready_tasks(self) -> None:
        """These need no worker, so there is new work whatever is down."""
        texts = [f"Candidate {number}." for number in range(7)]
        corpus_of([record(next(self.ids), candidates=texts) for _ in range(7)], "sentences")

    def add_chats(self) -> None:
        import_chats("chats", [chat(next(self.ids)) for _ in range(6)])

    def queue_generation(self) -> None:
        """Jobs of one, two and four sources."""
        records = [record(next(self.ids), sentence) for sentence in SENTENCES[:7]]
        documents = corpus_of(records, "sentences").documents
        runs.extend(self.run, documents.filter(candidate_sets=None))

    def upload_sources(self) -> None:
        """As a lead does for a new campaign. A worker imports them, in many transactions."""
        lead = Person.objects.get_or_create(username="simulated-lead", may_create_campaigns=True)[0]
        rows = "".join(f"{n},Sentence number {n}.\n" for n in range(UPLOADED_SOURCES))
        file = SimpleUploadedFile("sources.csv", f"id,source\n{rows}".encode())
        upload = uploads.receive({uploads.MAIN: file}, by=lead)
        checked = Upload.objects.filter(pk=upload.pk, state=Upload.State.CHECKED)
        eventually(checked.exists, seconds=300)
        uploads.confirm(checked.get(), plan=Plan(upload.pk, "Upload", "admissibility"))


def enrol(campaign: Campaign, name: str) -> str:
    """Returns their API token."""
    return credentials.new_api_token(members.add(campaign, name).person)


def _campaign(slug: str, kind: str, *, overlap: int) -> Campaign:
    return campaigns.create(
        slug,
        kind=kind,
        corpus=Corpus.objects.get(slug=slug),
        overlap=overlap,
        lease_minutes=LEASE_MINUTES,
        is_simulated=True,
    )
