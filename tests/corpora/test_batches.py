import json

import pytest

from corpora import batches
from corpora.models import Corpus, Document

pytestmark = pytest.mark.usefixtures("database")


def test_inserted_rows_read_back_in_the_order_of_their_ids():
    corpus = Corpus.objects.create(slug="news")
    rows = [(str(n), f"100% of '{n}'?", json.dumps([f"é{n}"])) for n in range(700)]
    fields = ("external_id", "source", "other_summaries")
    ids = batches.insert(Document(corpus=corpus, summary="same"), fields, rows)
    stored = corpus.documents.in_bulk()
    assert [(stored[pk].source, stored[pk].references, stored[pk].is_chat) for pk in ids] == [
        (f"100% of '{n}'?", ["same", f"é{n}"], False) for n in range(700)
    ]


def test_a_heavy_item_ends_its_chunk():
    weights = [1, batches.ROWS, 1, 2]
    assert list(batches.weighed(weights, float)) == [[1, batches.ROWS], [1, 2]]
