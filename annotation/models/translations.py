from django.db import models

from annotation.models.answers import Revision
from annotation.models.campaigns import Campaign, Member
from annotation.models.work import Assignment, Task
from generation.endpoints import is_endpoint
from generation.models import EndpointUse
from generation.models.candidates import without_path


class TranslationSetup(models.Model):
    """What a lead chooses for a translation campaign."""

    campaign = models.OneToOneField(Campaign, models.PROTECT, related_name="translation_setup")
    # Whether the corpus's imported translations are in its language. If null, Panch judges.
    counts_imported = models.BooleanField(null=True)
    trial_size = models.PositiveSmallIntegerField(default=10)
    review_share = models.FloatField(default=0.2)
    twice_share = models.FloatField(default=0.0)
    tagger = models.CharField(max_length=10, default="paper")
    uses_ner = models.BooleanField(default=True)
    # Campaigns that began before there was word completion stay without it.
    completes_words = models.BooleanField(default=True, db_default=False)
    # Each is {"source", "translation"}. Empty means the default examples.
    examples = models.JSONField(default=list, blank=True)
    # A folder or a hub name. Empty means no machine translation.
    draft_model = models.TextField(blank=True, default="")
    # Set while that model is behind an endpoint.
    endpoint_use = models.OneToOneField(EndpointUse, models.PROTECT, null=True, related_name="+")
    draft_share = models.FloatField(default=1.0)

    @property
    def model_name(self) -> str:
        return without_path(self.draft_model)


class TranslationSource(models.Model):
    """A chat as a translation task. Its boxes are the turns, and then the summary."""

    task = models.OneToOneField(Task, models.PROTECT, related_name="translation_source")
    # Each is {"speaker", "text", "keep"}. The last is the summary's, even where that is empty.
    boxes = models.JSONField()


class MachineTranslation(models.Model):
    """A model's translation of a chat. It is never changed."""

    task = models.ForeignKey(
        Task, models.PROTECT, related_name="machine_translations", db_index=False
    )
    model = models.TextField()
    revision = models.TextField()
    texts = models.JSONField()  # one for each box

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["task", "model", "revision"], name="one_machine_draft_per_revision"
            )
        ]

    @property
    def model_name(self) -> str:
        return without_path(self.model)

    @property
    def is_of_endpoint(self) -> bool:
        """Then `revision` is the server's name for the model, which reviewers are not told."""
        return is_endpoint(self.model)

    @property
    def has_turns(self) -> bool:
        """One whose turns are all empty is no draft, whatever it has for the summary."""
        return any(self.texts[:-1])


class InitialText(models.Model):
    """What a translator's boxes held when they were first shown a chat."""

    class Group(models.TextChoices):
        DRAFTED = "drafted"  # began as a machine translation
        CONTROL = "control"  # empty by random draw alone, so comparable with those
        FREE = "free"  # for any other reason, such as a trial

    assignment = models.OneToOneField(Assignment, models.PROTECT, related_name="initial_text")
    group = models.CharField(max_length=10, choices=Group)
    machine_translation = models.ForeignKey(
        MachineTranslation, models.PROTECT, null=True, related_name="initial_texts"
    )
    # For each box, the edit distance from the machine translation to the translator's latest
    # submit, and the length of the longer text.
    edits = models.JSONField(default=list)
    # How many word completions they took, as their browser counted them.
    completed_words = models.PositiveIntegerField(default=0, db_default=0)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(group="drafted", machine_translation__isnull=False)
                | (~models.Q(group="drafted") & models.Q(machine_translation__isnull=True)),
                name="drafted_starts_have_a_draft",
            )
        ]


class Translation(models.Model):
    class Status(models.TextChoices):
        SUBMITTED = "submitted", "Submitted"  # and not drawn for review
        IN_REVIEW = "in_review", "Waiting for review"
        RETURNED = "returned", "Sent back"
        ACCEPTED = "accepted", "Accepted"
        IMPORTED = "imported", "Imported"

    FINAL = (Status.SUBMITTED, Status.ACCEPTED, Status.IMPORTED)

    task = models.ForeignKey(Task, models.PROTECT, related_name="translations")
    # None for one that was imported.
    assignment = models.OneToOneField(
        Assignment, models.PROTECT, null=True, related_name="translation"
    )
    status = models.CharField(max_length=10, choices=Status, db_index=True)
    is_trial = models.BooleanField(default=False)
    # The number of the current version.
    version_number = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["task"], condition=models.Q(assignment=None), name="one_import_per_task"
            )
        ]

    @property
    def shown_status(self) -> str:
        """Nobody reviews or reworks a retired task's translation, whatever its status was."""
        return (
            self.task.get_gold_use_display() if self.task.is_retired else self.get_status_display()
        )

    @property
    def version_seen(self) -> int:
        """Of the source. An imported translation is of the corpus's text."""
        return self.assignment.version_seen if self.assignment and self.task.correction_id else 1


# Translations that count: those that hold a seat, and imported ones unless their task is retired.
COUNTED = models.Q(assignment=None, task__gold_use="") | models.Q(assignment__seat__isnull=False)


class Version(models.Model):
    """One text of a translation, by its translator or a reviewer. It is never changed."""

    translation = models.ForeignKey(Translation, models.PROTECT, related_name="versions")
    number = models.PositiveIntegerField()
    author = models.ForeignKey(Member, models.PROTECT, null=True, related_name="versions")
    # The submit that made it. None for an import or a reviewer's edit.
    revision = models.OneToOneField(Revision, models.PROTECT, null=True, related_name="version")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["translation", "number"], name="one_version_per_number")
        ]


class Segment(models.Model):
    """The text of one box in one version."""

    version = models.ForeignKey(Version, models.PROTECT, related_name="segments", db_index=False)
    position = models.PositiveSmallIntegerField()
    text = models.TextField(blank=True)
    # The same for turns with the same English, so that they can be offered as suggestions.
    source_key = models.CharField(max_length=32, db_index=True)
    # The suggestion that the translator took, whether or not they then changed it.
    suggestion = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["version", "position"], name="one_segment_per_box")
        ]


class Review(models.Model):
    class Decision(models.TextChoices):
        ACCEPTED = "accepted", "accepted"
        EDITED = "edited", "edited and accepted"
        RETURNED = "returned", "sent back"

    version = models.ForeignKey(Version, models.PROTECT, related_name="reviews")
    reviewer = models.ForeignKey(Member, models.PROTECT, related_name="reviews")
    decision = models.CharField(max_length=10, choices=Decision)
    note = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)


class Comment(models.Model):
    review = models.ForeignKey(Review, models.PROTECT, related_name="comments")
    position = models.PositiveSmallIntegerField()
    text = models.TextField()
