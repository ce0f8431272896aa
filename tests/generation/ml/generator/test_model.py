import shutil
from dataclasses import replace

import pytest
import torch

from benchmarks.literal_algorithm import position_aware_beam
from generation.ml.generator.beam import Search
from generation.ml.generator.checkpoints import SHIPPED
from generation.ml.generator.choices import Rules
from generation.ml.generator.forward import Network
from generation.ml.generator.model import Failure, Generator
from generation.ml.options import (
    FAST,
    FIRST_STARTER,
    FIRST_STARTER_REVISION,
    STARTER,
    ModelError,
    Penalties,
    Shortcuts,
)
from tests.support.models import SENTENCES

UNEVEN_SOURCES = [SENTENCES[0], "Rain.", SENTENCES[5]]


@pytest.fixture(scope="module")
def tiny(tiny_model):
    return Generator(tiny_model, torch.device("cpu"))


def search(checkpoint, sources, lengths, size, shortcuts=None):
    rules = Rules(checkpoint.penalties)
    return Search(Network(checkpoint), size, rules, shortcuts)(sources, lengths)


def with_penalties(model, folder, text):
    shutil.copytree(model, folder / "model")
    (folder / "model" / "penalties.json").write_text(text)
    return Generator(str(folder / "model"), torch.device("cpu"))


def assert_same_as_algorithm_1(generator, sources, lengths, beam):
    checkpoint = generator.checkpoint
    for source, fast in zip(sources, generator.summarize(sources, lengths, beam), strict=True):
        ids = checkpoint.vocabulary.source_ids(source)
        for length, summary in zip(lengths, fast, strict=True):
            score, tokens, order = position_aware_beam(checkpoint, ids, length, beam)
            text = checkpoint.vocabulary.tokenizer.decode(tokens)
            assert summary.text == " ".join(text.split())
            assert summary.score == pytest.approx(score, abs=1e-3)
            assert summary.order == list(order)


@pytest.mark.parametrize("beam", [1, 2, 5, 20])
def test_the_decoder_equals_algorithm_1(tiny, beam):
    assert_same_as_algorithm_1(tiny, UNEVEN_SOURCES, [1, 2, 5, 9], beam)


def test_the_decoder_equals_algorithm_1_on_the_starter(starter):
    assert_same_as_algorithm_1(starter, [SENTENCES[0], SENTENCES[5]], [5, 8], beam=3)


def test_the_decoder_equals_algorithm_1_with_a_models_penalties(tiny, tiny_model, tmp_path):
    guarded = with_penalties(tiny_model, tmp_path, '{"repeated_word": 4, "new_token": 1.5}')
    assert_same_as_algorithm_1(guarded, UNEVEN_SOURCES, [2, 9], beam=4)
    assert guarded.checkpoint.revision != tiny.checkpoint.revision


def test_penalties_keep_a_summary_from_repeating_words_and_leaving_its_source(tiny):
    vocabulary = tiny.checkpoint.vocabulary
    source = vocabulary.source_ids(SENTENCES[0])

    def faults(penalties, shortcuts=None):
        [beam] = search(replace(tiny.checkpoint, penalties=penalties), [source], [12], 2, shortcuts)
        tokens = beam.tokens[0, 0].tolist()
        words = [token for token in tokens if vocabulary.is_word[token]]
        return len(words) > len(set(words)), not set(tokens) <= set(source)

    assert faults(Penalties()) == (True, True)
    assert faults(Penalties(50, 50)) == faults(Penalties(50, 50), FAST) == (False, False)


@pytest.mark.parametrize("text", ["[1]", '{"speed": 1}', '{"new_token": -1}', '{"new_token": "1"}'])
def test_bad_penalties_are_refused(tiny_model, tmp_path, text):
    with pytest.raises(ModelError, match=r"penalties\.json takes"):
        with_penalties(tiny_model, tmp_path, text)


def test_shortcuts_that_skip_nothing_give_the_exact_result(tiny):
    sources = [tiny.checkpoint.vocabulary.source_ids(text) for text in UNEVEN_SOURCES]
    exact, taken = (
        search(tiny.checkpoint, sources, [3, 8], 4, s) for s in (None, Shortcuts(-1, 99))
    )
    for one, other in zip(exact, taken, strict=True):
        assert torch.equal(one.tokens, other.tokens)
        assert torch.allclose(one.scores, other.scores, atol=1e-4)


@pytest.mark.parametrize("shortcuts", [Shortcuts(7, 0.3), Shortcuts(1000, 0)])
def test_with_shortcuts_a_source_gets_what_it_would_get_alone(tiny, shortcuts):
    sources = [tiny.checkpoint.vocabulary.source_ids(text) for text in UNEVEN_SOURCES]
    _, together = search(tiny.checkpoint, sources, [3, 8], 4, shortcuts)
    for row, source in enumerate(sources):
        [alone] = search(tiny.checkpoint, [source], [8], 4, shortcuts)
        assert torch.equal(together.tokens[row, 0], alone.tokens[0, 0])
        assert sorted(alone.order[0, 0].tolist()) == list(range(1, 9))


def test_the_fast_mode_computes_under_half_of_the_tokens(starter, monkeypatch):
    layer, counts = starter.network.layers[1], []
    project = layer.project
    monkeypatch.setattr(layer, "project", lambda rows: counts.append(len(rows)) or project(rows))
    [[summary]] = starter.summarize([SENTENCES[4]], [9], beam=5, fast=True, precision="float32")
    assert "strike" in summary.text
    assert 0 < sum(counts[1:]) < (1 + 8 * 5) * 10 / 2


def test_the_exact_search_never_reads_from_its_device_or_mixes_devices(tiny_model):
    """torch's meta device holds no values, so either would raise."""
    checkpoint = Generator(tiny_model, torch.device("cpu")).checkpoint
    checkpoint.network.to("meta", torch.float16)
    [beam] = search(checkpoint, [[0, 9, 2], [0, 9, 9, 2]], [4], size=3)
    assert beam.tokens.shape == (2, 3, 4)


def test_batches_size_themselves_to_a_gpus_free_memory(tiny_model, monkeypatch):
    def fitting(free):
        monkeypatch.setattr(torch.accelerator, "get_memory_info", lambda device: (free, 2 * free))
        return Generator(tiny_model, torch.device("meta")).batch_size(range(7, 17), beam=20)

    assert [fitting(megabytes * 10**6) for megabytes in (1, 100, 200, 80_000)] == [1, 8, 19, 32]


def test_running_out_of_memory_halves_this_batch_and_later_ones(tiny, tiny_model, monkeypatch):
    generator, decode, sizes = Generator(tiny_model), Search.__call__, []

    def cramped(self, sources, lengths):
        sizes.append(len(sources))
        if len(sources) > 2:
            raise torch.OutOfMemoryError("out of memory")
        return decode(self, sources, lengths)

    expected = [own[0].text for own in tiny.summarize(SENTENCES[:8], [3], beam=2)]
    monkeypatch.setattr(Search, "__call__", cramped)
    for _ in range(2):
        assert [own[0].text for own in generator.summarize(SENTENCES[:8], [3], beam=2)] == expected
    assert sizes == [8, 4, 2, 2, 4, 2, 2, 2, 2, 2, 2]


def test_the_starter_writes_headlines_about_their_source(starter):
    [summaries] = starter.summarize([SENTENCES[4]], [7, 10], beam=2)
    for summary in summaries:
        assert "strike" in summary.text
        assert summary.text.endswith(".")
        assert len(starter.checkpoint.vocabulary.summary_ids(summary.text)) == summary.length


def test_the_starter_fits_in_six_megabytes():
    assert sum(file.stat().st_size for file in SHIPPED[STARTER].iterdir()) <= 6_000_000


def test_the_first_starter_decodes_as_it_did_in_its_release(starter):
    """These come from the code of Panch 0.1.0."""
    first = Generator(FIRST_STARTER, torch.device("cpu"))
    assert first.checkpoint.revision.startswith(FIRST_STARTER_REVISION)
    for fast, text, score in (
        (False, "Heavy monsoon rains flood 40,000 people in delta.", -7.9087),
        (True, "Heavy monsoon rain floods 40,000,000 villages.", -5.9454),
    ):
        [[found]] = first.summarize([SENTENCES[1]], [12], beam=3, fast=fast)
        assert (found.text, found.score) == (text, pytest.approx(score, abs=1e-3))


def test_each_summary_has_its_exact_length_and_a_step_for_every_token(tiny):
    [summaries] = tiny.summarize([SENTENCES[1]], [3, 7, 16], beam=3)
    assert [summary.length for summary in summaries] == [3, 7, 16]
    for summary in summaries:
        assert sorted(summary.order) == list(range(1, summary.length + 1))
        assert len(summary.tokens) == summary.length
        assert "".join(summary.tokens).split() == summary.text.split()


def test_a_beam_holds_distinct_summaries(tiny):
    ids = tiny.checkpoint.vocabulary.source_ids(SENTENCES[0])
    [beam] = search(tiny.checkpoint, [ids], [4], size=20)
    assert len(beam.tokens[0].unique(dim=0)) == 20


def test_special_and_control_tokens_are_never_placed_however_likely(tiny_model):
    generator = Generator(tiny_model, torch.device("cpu"))
    tokenizer = generator.checkpoint.vocabulary.tokenizer
    tempting = tokenizer.all_special_ids + tokenizer.encode("\n\x00", add_special_tokens=False)
    generator.checkpoint.network.lm_head.decoder.bias.data[tempting] = 30
    ids = generator.checkpoint.vocabulary.source_ids(SENTENCES[0])
    [beam] = search(generator.checkpoint, [ids], [6], size=3)
    assert not set(beam.tokens.flatten().tolist()) & set(tempting)


def test_half_precision_keeps_scores_close(tiny, tiny_model):
    half = Generator(tiny_model, torch.device("cpu"))
    half.checkpoint.network.half()
    half.network = Network(half.checkpoint)
    exact, rounded = (g.summarize(UNEVEN_SOURCES, [1, 2], beam=5) for g in (tiny, half))
    scores = [[summary.score for found in run for summary in found] for run in (exact, rounded)]
    assert scores[1] == pytest.approx(scores[0], abs=0.05)


def test_markup_in_a_source_stays_text(tiny):
    vocabulary = tiny.checkpoint.vocabulary
    inner = vocabulary.source_ids("A <mask> and </s> and <pad>.")[1:-1]
    assert not set(inner) & set(vocabulary.tokenizer.all_special_ids)


def test_space_tokenised_text_reads_like_plain_text(tiny):
    ids = tiny.checkpoint.vocabulary.source_ids
    assert ids("The city 's bridge , closed .") == ids("The city's bridge, closed.")


def test_a_character_split_over_tokens_stays_whole(tiny):
    vocabulary = tiny.checkpoint.vocabulary
    ids = vocabulary.summary_ids("Café हाँ")
    assert "".join(vocabulary.pieces(ids)) == " Café हाँ."


def test_a_source_that_is_too_long_fails_alone(tiny):
    first, long, last = tiny.summarize(["Rain.", "rain " * 400, "Snow."], [4], beam=2)
    assert isinstance(long, Failure)
    assert "too long" in long.cause
    assert [first[0].text, last[0].text] == [
        found[0].text for found in tiny.summarize(["Rain.", "Snow."], [4], beam=2)
    ]


def test_the_longest_source_that_is_accepted_does_fit(tiny):
    room = tiny.checkpoint.max_tokens - 4 - 1
    fits, overflows = tiny.summarize(["the " * (room - 2), "the " * (room - 1)], [4], beam=1)
    assert fits[0].length == 4
    assert f"{room + 1} tokens" in overflows.cause


def test_a_source_that_breaks_the_model_fails_alone(tiny, monkeypatch):
    poison = tiny.checkpoint.vocabulary.source_ids("Poison.")

    decode = Search.__call__

    def fragile(self, sources, lengths):
        if poison in sources:
            raise RuntimeError("broken")
        return decode(self, sources, lengths)

    monkeypatch.setattr(Search, "__call__", fragile)
    results = tiny.summarize(["Rain.", "Snow.", "Poison.", "Hail.", "Fog."], [3], beam=1)
    assert [isinstance(result, Failure) for result in results] == [False, False, True, False, False]


def test_a_folder_without_a_model_is_refused_by_name(tmp_path):
    with pytest.raises(ModelError, match=tmp_path.name):
        Generator(str(tmp_path))


def test_another_architecture_is_refused(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "gpt2"}')
    with pytest.raises(ModelError, match="needs a RoBERTa"):
        Generator(str(tmp_path))
