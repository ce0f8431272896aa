from django.db import models

from corpora.formats.sources import MAX_ID_LENGTH


class Corpus(models.Model):
    slug = models.SlugField(unique=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def lock(self) -> None:
        """Take turns, until commit, with all else that adds documents, candidates or seats."""
        Corpus.objects.select_for_update(no_key=True).get(pk=self.pk)


class Document(models.Model):
    corpus = models.ForeignKey(Corpus, models.PROTECT, related_name="documents")
    external_id = models.CharField(max_length=MAX_ID_LENGTH)
    source = models.TextField()
    summary = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["corpus", "external_id"], name="one_document_per_id")
        ]
