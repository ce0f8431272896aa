from django.db import models

from corpora.models import Corpus, Document
from generation.models.candidates import without_path
from generation.models.endpoints import EndpointUse

MAX_NAME_LENGTH = 100


class System(models.Model):
    """One way of summarising a corpus's texts: a model with its settings, or a file."""

    class Direction(models.TextChoices):
        E2E = "e2e", "English to English"
        H2E = "h2e", "Hinglish to English"
        H2H = "h2h", "Hinglish to Hinglish"

    corpus = models.ForeignKey(Corpus, models.PROTECT, related_name="systems")
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    # Files and folders are often named after people, so releases leave such a name out.
    is_named_after_file = models.BooleanField(default=False, db_default=False)
    # Its name before any rename, by which a second import of its file is recognised.
    first_name = models.TextField(blank=True, db_default="")
    direction = models.CharField(max_length=3, choices=Direction)
    imported_from = models.TextField(blank=True)
    model = models.TextField(blank=True)
    decoding = models.JSONField(default=dict)
    # Set if the model is behind an endpoint.
    endpoint_use = models.OneToOneField(EndpointUse, models.PROTECT, null=True, related_name="+")
    # Documents that its model was trained on. It skips them, since their scores would flatter it.
    learnt_from = models.ManyToManyField(Document, related_name="+")
    # Set once it has had a summary for every document that it was to summarise.
    is_finished = models.BooleanField(default=False)
    # Workers fill these in.
    revision = models.TextField(blank=True)
    seconds = models.FloatField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["corpus", "name"], name="one_system_per_name")
        ]

    @property
    def model_name(self) -> str:
        return without_path(self.model)

    @property
    def direction_label(self) -> str:
        return self.corpus.language.reworded(self.get_direction_display())

    @property
    def reads_hinglish(self) -> bool:
        return self.direction != self.Direction.E2E

    @property
    def writes_hinglish(self) -> bool:
        return self.direction == self.Direction.H2H


class Output(models.Model):
    """A system's summary of one document. It never changes."""

    system = models.ForeignKey(System, models.CASCADE, related_name="outputs", db_index=False)
    document = models.ForeignKey(Document, models.PROTECT, related_name="outputs")
    text = models.TextField(blank=True)
    # The model read only the source's beginning. Null, here and below, if unknown.
    source_cut = models.BooleanField(null=True)
    # The model reached its limit of new tokens before it ended the summary.
    summary_cut = models.BooleanField(null=True)
    # How a multi-view model divided the chat: each line's "topic" and "stage", from 0.
    views = models.JSONField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["system", "document"], name="one_output_per_chat")
        ]


class Scoring(models.Model):
    """A request to score all of a corpus's summaries, now and later, with one metric."""

    corpus = models.ForeignKey(Corpus, models.PROTECT, related_name="scorings")
    metric = models.CharField(max_length=20)
    settings = models.JSONField()


class Metric(models.Model):
    """A column of scores that were all made in the same way."""

    corpus = models.ForeignKey(Corpus, models.PROTECT, related_name="metrics")
    # Null if the scores were imported.
    scoring = models.ForeignKey(Scoring, models.CASCADE, null=True, related_name="metrics")
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    is_named_after_file = models.BooleanField(default=False, db_default=False)
    signature = models.TextField()


class Score(models.Model):
    metric = models.ForeignKey(Metric, models.CASCADE, related_name="scores", db_index=False)
    output = models.ForeignKey(Output, models.CASCADE, related_name="scores")
    value = models.FloatField()
    # For BLEU and chrF, whose corpus score comes from summed counts, not from a mean.
    counts = models.JSONField(null=True)
    # The metric's model read only part of the summary or of a reference. Null where not known.
    text_cut = models.BooleanField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["metric", "output"], name="one_score_each")]

    @classmethod
    def of(cls, corpus_id: int) -> "models.QuerySet[Score]":
        """Without those of a system that is being deleted."""
        systems = System.objects.filter(corpus=corpus_id)
        return cls.objects.filter(metric__corpus=corpus_id, output__system__in=systems)


class PromptTrial(models.Model):
    """A prompt that a lead tried on a few documents, before making a system of it."""

    corpus = models.ForeignKey(Corpus, models.PROTECT, related_name="prompt_trials")
    use = models.OneToOneField(EndpointUse, models.PROTECT, related_name="+")
    direction = models.CharField(max_length=3, choices=System.Direction)
    documents = models.JSONField()  # their ids
    summaries = models.JSONField(default=dict)  # by the document's id, as text
