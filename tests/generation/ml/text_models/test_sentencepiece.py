"""PEGASUS, mBART and mT5 are published with a SentencePiece model as their only tokenizer file."""

import json

import pytest
import sentencepiece
from transformers import AutoConfig, AutoModelForSeq2SeqLM

from generation.ml.text_models.model import TextModel
from generation.ml.text_models.settings import Decoding
from tests.support.text_models import CHATS

T5_IDS = {"pad_id": 0, "eos_id": 1, "unk_id": 2, "bos_id": -1}
PUBLISHED = {
    "pegasus": ("pegasus", "spiece.model", T5_IDS | {"unk_id": 105}, {}),
    "mt5": ("t5", "spiece.model", T5_IDS, {"tokenizer_class": "T5Tokenizer"}),
    "mbart": ("mbart", "sentencepiece.bpe.model", {}, {}),
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_a_folder_with_only_a_sentencepiece_model_loads(name, tiny_text_models, tmp_path):
    like, file, ids, settings = PUBLISHED[name]
    with (tmp_path / file).open("wb") as out:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=(line for chat in CHATS for t in chat.values() for line in t.split()),
            model_writer=out,
            user_defined_symbols=[f"<unused{number}>" for number in range(103)],
            vocab_size=200,
            hard_vocab_limit=False,
            minloglevel=2,
            **ids,
        )
    config = AutoConfig.from_pretrained(tiny_text_models(like), vocab_size=400)
    AutoModelForSeq2SeqLM.from_config(config).save_pretrained(tmp_path)
    (tmp_path / "tokenizer_config.json").write_text(json.dumps(settings))

    model = TextModel(str(tmp_path))

    assert model.tokens.text(model.tokens.plain("Ravi wants tea.")) == "Ravi wants tea."
    assert len(model.summarise(["Asha: Tea?"], "e2e", Decoding(max_new_tokens=3))) == 1
