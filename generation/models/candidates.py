from pathlib import Path

from django.db import models
from django.utils import timezone

from corpora.models import Corpus, Document
from generation.ml.options import PAPER
from generation.ml.selectors.files import Selector
from generation.models.endpoints import EndpointUse
from generation.models.jobs import Job


class Run(models.Model):
    """Where candidates came from: one generator with one set of settings, or one file."""

    corpus = models.ForeignKey(Corpus, models.PROTECT, related_name="runs")
    imported_from = models.TextField(blank=True)
    model = models.TextField(blank=True)
    endpoint_use = models.OneToOneField(EndpointUse, models.PROTECT, null=True, related_name="run")
    lengths = models.JSONField(default=list)  # in tokens, or the words asked of an endpoint
    requested_beam = models.PositiveSmallIntegerField(null=True)
    fast = models.BooleanField(default=False, db_default=False)
    search = models.CharField(max_length=10, default=PAPER, db_default=PAPER)
    # A quality selector to run beside the default: a ranker's name and weights, or a folder.
    selector = models.TextField(blank=True, db_default="")
    selector_weights = models.JSONField(null=True)
    # The first worker to start the run fills these in.
    beam = models.PositiveSmallIntegerField(null=True)
    revision = models.TextField(blank=True)
    device = models.CharField(max_length=40, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    # When its settings were last asked for, which may be after a newer run's.
    chosen_at = models.DateTimeField(default=timezone.now)

    @property
    def precision(self) -> str:
        """`device` reads like "cpu, float32", or "cpu and cuda, float16"."""
        return self.device.partition(", ")[2]

    @property
    def length_unit(self) -> str:
        return "words" if self.endpoint_use_id else "tokens"

    @property
    def model_name(self) -> str:
        return without_path(self.model)

    @property
    def selector_name(self) -> str:
        return without_path(self.selector)

    @property
    def own_selector(self) -> Selector | None:
        return Selector(self.selector, self.selector_weights) if self.selector else None


def without_path(name: str) -> str:
    """A folder is named without its path, which only the server's admin should see."""
    return Path(name).name if Path(name).is_absolute() else name


class CandidateSet(models.Model):
    class State(models.TextChoices):
        PENDING = "pending"
        READY = "ready"
        FAILED = "failed"

    # Null for a set that only its own task uses: corruptions for gold, or systems' summaries.
    run = models.ForeignKey(Run, models.PROTECT, null=True, related_name="sets")
    document = models.ForeignKey(Document, models.PROTECT, related_name="candidate_sets")
    job = models.ForeignKey(Job, models.PROTECT, null=True, related_name="sets")
    state = models.CharField(max_length=10, choices=State, default=State.PENDING)
    error = models.TextField(blank=True)
    seconds = models.FloatField(null=True)
    predicted_length = models.PositiveSmallIntegerField(null=True)
    # A selector read only part of the source or of a candidate. Null until they have run.
    source_cut = models.BooleanField(null=True)
    # Set while it waits for the selectors. A worker clears it only if it has not changed.
    selection_asked_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["run", "document"], name="one_set_per_run_and_document")
        ]
        indexes = [
            models.Index(fields=["run"], condition=models.Q(state="failed"), name="failed_sets")
        ]


# Sets that a worker will generate. Those of a cancelled or failed job are pending but stopped.
UNDER_WAY = models.Q(state=CandidateSet.State.PENDING, job__state__in=Job.ACTIVE)
READY = models.Q(state=CandidateSet.State.READY)
# A set fails alone, or with its job. For any other set this is null.
CAUSE_OF_FAILURE = models.Case(
    models.When(state=CandidateSet.State.FAILED, then="error"),
    models.When(state=CandidateSet.State.PENDING, job__state=Job.State.FAILED, then="job__error"),
)


class Candidate(models.Model):
    ROUGE = ("rouge1", "rouge2", "rouge_l")

    candidate_set = models.ForeignKey(CandidateSet, models.PROTECT, related_name="candidates")
    position = models.PositiveSmallIntegerField()
    text = models.TextField()
    original_text = models.TextField(null=True)  # noqa: DJ001 (as the file had it, if detokenised)
    # In a set that is to be rated: the system's summary that this candidate copies. An imported
    # pair may hold a further summary by that system, whose text then differs.
    output = models.ForeignKey("Output", models.PROTECT, null=True, related_name="candidates")
    asked_words = models.PositiveSmallIntegerField(null=True)  # of an endpoint; see `words`
    # In the generator's tokens. An endpoint's candidates lack these, and imported ones may.
    length = models.PositiveSmallIntegerField(null=True)
    score = models.FloatField(null=True)
    order = models.JSONField(null=True)
    tokens = models.JSONField(null=True)
    # An overall verdict that came with it. It is never counted with a campaign's votes.
    admissible = models.BooleanField(null=True)
    # The selection job fills these in. ROUGE is against the document's references, if it has any.
    features = models.JSONField(null=True)
    rouge1 = models.FloatField(null=True)
    rouge2 = models.FloatField(null=True)
    rouge_l = models.FloatField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["candidate_set", "position"], name="one_candidate_per_position"
            )
        ]

    @property
    def words(self) -> int:
        return len(self.text.split())


class Selection(models.Model):
    """One selector's pick from a set. Annotators never see it."""

    class By(models.TextChoices):
        NORMALISED = "normalised", "Length normalisation"
        LENGTH = "length", "Best length"
        QUALITY = "quality", "Best quality"
        OWN = "own", "The run’s own selector"

    candidate_set = models.ForeignKey(
        CandidateSet, models.PROTECT, related_name="selections", db_index=False
    )
    by = models.CharField(max_length=20, choices=By)
    candidate = models.ForeignKey(Candidate, models.PROTECT, related_name="selections")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["candidate_set", "by"], name="one_pick_per_selector")
        ]
