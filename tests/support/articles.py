"""Small campaigns on articles. All the text is model-written."""

import json
import re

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


def sources(ids=("a1", "a2", "a3")):
    """A file of articles with nothing else."""
    return "\n".join(json.dumps({"id": id, "source": ARTICLE.format(id)}) for id in ids)


def overshooting(prompt):
    """For the stand-in: a summary that is three words longer than was asked for."""
    asked = int(re.search(r"(\d+) words", prompt)[1])
    return " ".join(["Ferry", *["back"] * (asked + 2)])
