"""Small rating campaigns on articles. All the text is model-written."""

import json

from annotation.imports import documents, running
from annotation.setup import campaigns
from corpora.models import Corpus
from tests.support.files import file_of
from tests.support.rating import TEXTS

ARTICLE = "The ferry number {} resumed on Monday.\n\nPolice said: the pier is safe again."


def rows(ids=("a1",), *, source=ARTICLE, reference="The ferry is back."):
    return "\n".join(
        json.dumps(
            {"id": id, "source": source.format(id), "system": system, "summary": text}
            | ({"reference": reference} if reference else {})
        )
        for system, text in TEXTS.items()
        for id in ids
    )


def imported(text, slug="news"):
    return running.run(documents.into_corpus(slug), file_of("news.jsonl", text))


def campaign_of(*given, slug="news", overlap=1, **named):
    assert not imported(rows(*given, **named), slug).error
    corpus = Corpus.objects.get(slug=slug)
    return campaigns.create(slug, kind="rating", corpus=corpus, overlap=overlap)
