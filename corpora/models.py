from collections.abc import Sequence

from django.db import models
from django.db.models.functions import Left

from corpora import materials
from corpora.codemix import languages
from corpora.formats.references import joined
from corpora.formats.sources import MAX_ID_LENGTH
from corpora.materials import Material


class ShownCorpora(models.Manager["Corpus"]):
    def get_queryset(self) -> "models.QuerySet[Corpus]":
        return super().get_queryset().filter(is_staging=False)


class Corpus(models.Model):
    slug = models.SlugField(unique=True)
    # Of its imported translations, once a campaign has counted them. Read it as `language`.
    stored_language = models.CharField(
        max_length=languages.MAX_TAG_LENGTH, default="", db_default=""
    )
    # Rises with each import, so that another one knows when it must match its rows again.
    import_count = models.PositiveIntegerField(default=0, db_default=0)
    # A hidden corpus holds an import's rows until all are written. See `staging.py`.
    is_staging = models.BooleanField(default=False, db_default=False)
    stages_for = models.OneToOneField("self", models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    objects = ShownCorpora()
    with_staging = models.Manager["Corpus"]()

    @property
    def is_being_imported_into(self) -> bool:
        return Corpus.with_staging.filter(stages_for=self.pk).exists()

    @property
    def language(self) -> languages.Language:
        return languages.stored(self.stored_language)

    def lock(self) -> None:
        """Lock until commit, against all else that adds documents, candidates or seats."""
        Corpus.objects.select_for_update(no_key=True).get(pk=self.pk)

    def material(self, coming: "Sequence[Document]" = ()) -> Material:
        """What its systems summarise: its chats if it has any, and otherwise its other texts."""
        if any(one.is_chat for one in coming) or self.documents.filter(is_chat=True).exists():
            return Material.CHAT
        return self.other_material(coming)

    def summarised(self) -> "models.QuerySet[Document]":
        """The documents of its `material`."""
        chats = self.documents.filter(is_chat=True)
        return chats if chats.exists() else self.documents.all()

    def other_material(self, coming: "Sequence[Document]" = ()) -> Material:
        """What its documents are, apart from any chats."""
        texts = self.documents.filter(is_chat=False).order_by("pk")
        starts = texts.values_list(Left("source", materials.MAX_SENTENCE_LENGTH + 1), flat=True)
        more = (one.source for one in coming[: materials.SAMPLE_SIZE])
        return materials.of_texts([*starts[: materials.SAMPLE_SIZE], *more])


class Document(models.Model):
    corpus = models.ForeignKey(Corpus, models.PROTECT, related_name="documents")
    external_id = models.CharField(max_length=MAX_ID_LENGTH)
    source = models.TextField()  # for a chat, its turns as "Speaker: text" lines
    summary = models.TextField(blank=True)  # the first reference, which translators are given
    other_summaries = models.JSONField(default=list)
    is_chat = models.BooleanField(default=False, db_default=False)
    # An existing translation was imported, and it has one turn for each turn of the chat.
    has_translation = models.BooleanField(default=False, db_default=False)
    translated_summary = models.TextField(blank=True, default="", db_default="")
    # As the file had them, if they were detokenised.
    original_source = models.TextField(blank=True, default="", db_default="")
    original_summary = models.TextField(blank=True, default="", db_default="")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["corpus", "external_id"], name="one_document_per_id")
        ]

    @property
    def references(self) -> list[str]:
        return joined(self.summary, self.other_summaries)


class Utterance(models.Model):
    """One turn of a chat, with its imported translation if the chat has one."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="utterances")
    position = models.PositiveSmallIntegerField()  # from 0
    speaker = models.TextField(blank=True)
    text = models.TextField(blank=True)
    translation = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["document", "position"], name="one_utterance_per_position"
            )
        ]
