import shutil

import pytest
import torch

from generation.ml.generator.beam import Search
from generation.ml.generator.choices import Rules
from generation.ml.generator.model import Generator
from generation.ml.options import FAST, ModelError, Penalties
from tests.support.models import SENTENCES


@pytest.fixture(scope="module")
def tiny(tiny_model):
    return Generator(tiny_model, torch.device("cpu"))


def decoded(tiny, texts, shortlist):
    sources = [tiny.checkpoint.vocabulary.source_ids(text) for text in texts]
    [beam] = Search(tiny.network, 3, Rules(Penalties(4, 1), None, shortlist), FAST)(sources, [8])
    return sources, beam


def test_a_summary_holds_only_listed_tokens_and_its_own_sources(tiny):
    listed = list(range(100, 110))
    sources, together = decoded(tiny, SENTENCES[:3], listed)
    for row, source in enumerate(sources):
        assert set(together.tokens[row, 0].tolist()) <= {*listed, *source}
        _, alone = decoded(tiny, [SENTENCES[row]], listed)
        assert torch.equal(together.tokens[row, 0], alone.tokens[0, 0])
        assert torch.allclose(together.scores[row, 0], alone.scores[0, 0], atol=1e-4)


def test_a_shortlist_of_every_token_changes_nothing(tiny):
    everything = range(tiny.checkpoint.vocabulary.size)
    (_, listed), (_, plain) = (decoded(tiny, SENTENCES[:2], own) for own in (everything, None))
    assert torch.equal(listed.tokens, plain.tokens)


@pytest.mark.parametrize("text", ["[]", "{}", "[-1]", "[700000]", '["the"]', "[1.5]"])
def test_a_bad_shortlist_is_refused(tiny_model, tmp_path, text):
    folder = shutil.copytree(tiny_model, tmp_path / "model")
    (folder / "shortlist.json").write_text(text)
    with pytest.raises(ModelError, match=r"shortlist\.json takes"):
        Generator(str(folder))
