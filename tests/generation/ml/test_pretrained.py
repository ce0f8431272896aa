import shutil

import pytest
import torch
from safetensors.torch import load_file, save_file

from generation.ml.generator import checkpoints
from generation.ml.options import ModelError
from generation.ml.selectors.summariser import Summariser
from generation.ml.text_models.model import TextModel
from tests.support.text_models import ARCHITECTURES


def without_files(model, tmp_path, pattern):
    return str(shutil.copytree(model, tmp_path / "model", ignore=shutil.ignore_patterns(pattern)))


def without_weights(model, tmp_path, part):
    file = shutil.copytree(model, tmp_path / "model") / "model.safetensors"
    save_file({name: one for name, one in load_file(file).items() if part not in name}, file)
    return str(file.parent)


@pytest.mark.parametrize("lost", ["tokenizer*", "tokenizer.json"])
@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_a_text_model_with_no_vocabulary_is_refused(tiny_text_models, tmp_path, architecture, lost):
    with pytest.raises(ModelError, match=r"it has no tokenizer|its tokenizer is missing"):
        TextModel(without_files(tiny_text_models(architecture), tmp_path, lost))


@pytest.mark.parametrize("load", [checkpoints.load, checkpoints.load_vocabulary])
def test_a_generator_with_no_tokenizer_is_refused(tiny_model, tmp_path, load):
    with pytest.raises(ModelError, match="it has no tokenizer"):
        load(without_files(tiny_model, tmp_path, "tokenizer*"))


def test_a_length_model_with_no_tokenizer_is_refused(tiny_text_model, tmp_path):
    with pytest.raises(ModelError, match="it has no tokenizer"):
        Summariser(without_files(tiny_text_model, tmp_path, "tokenizer*"))


def test_a_text_model_saved_without_its_decoder_is_refused(tiny_text_model, tmp_path):
    with pytest.raises(ModelError, match="it has no weights for decoder"):
        TextModel(without_weights(tiny_text_model, tmp_path, "decoder"))


def test_a_roberta_without_its_head_serves_a_selector_but_not_the_generator(tiny_model, tmp_path):
    folder = without_weights(tiny_model, tmp_path, "lm_head")
    with pytest.raises(ModelError, match="it has no weights for lm_head"):
        checkpoints.load(folder)
    assert checkpoints.load(folder, needs_head=False).network.config.model_type == "roberta"


def test_pegasus_loads_whole_without_its_computed_positions(tiny_text_models, tmp_path):
    whole = tiny_text_models("pegasus")
    saved, loaded = (
        TextModel(folder).network.model.encoder.embed_positions.weight
        for folder in (whole, without_weights(whole, tmp_path, "embed_positions"))
    )
    assert torch.equal(saved, loaded)
