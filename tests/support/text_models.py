"""Tiny summarisers of each architecture, with random weights and vocabularies made on the spot."""

import string

import pytest

ARCHITECTURES = ("t5", "bart", "pegasus", "mbart", "mbart50", "gpt2", "chat")
POSITIONS = 96
SPREAD = 0.2  # of the first weights. From the usual 0.02, a model this small learns too slowly.
CHAT_TEMPLATE = (
    "{% for message in messages %}<|start|>{{ message.role }}\n{{ message.content }}<|end|>"
    "{% endfor %}{% if add_generation_prompt %}<|start|>assistant\n{% endif %}"
)
# Model-written.
CHATS = [
    {
        "id": "tea",
        "dialogue": "Asha: Tea?\nRavi: Yes",
        "summary": "Ravi wants tea.",
        "translation": "Asha: Chai?\nRavi: Haan",
        "translated_summary": "Ravi chai lega.",
    },
    {
        "id": "bus",
        "dialogue": "Dev: The bus is late\nMira: Oh no",
        "summary": "Dev is late.",
        "translation": "Dev: Bus late hai\nMira: Arre nahi",
        "translated_summary": "Dev late hai.",
    },
    {
        "id": "key",
        "dialogue": "Zoya: Keys?\nOm: With me\nZoya: Good",
        "summary": "Om has keys.",
        "translation": "Zoya: Chabi?\nOm: Mere paas\nZoya: Accha",
        "translated_summary": "Om ke paas chabi.",
    },
]


def _pieces(*special):
    """Single characters. As in T5, there is no emoji, "<" or line break."""
    characters = "▁" + string.ascii_letters + string.digits + ".,:;?!'-_()>/"
    return [(token, 0.0) for token in special] + [(character, -1.0) for character in characters]


def _bytes(*special):
    from tokenizers.pre_tokenizers import ByteLevel

    tokens = [*special, *sorted(ByteLevel.alphabet())]
    return {"vocab": {token: at for at, token in enumerate(tokens)}, "merges": []}


def _tokenizer(architecture):
    import transformers as hf

    fairseq = ("<s>", "<pad>", "</s>", "<unk>")
    match architecture:
        case "t5":
            pieces = _pieces("<pad>", "</s>", "<unk>")
            return hf.T5Tokenizer(vocab=pieces, extra_ids=0, model_max_length=512)
        case "bart":
            return hf.BartTokenizer(**_bytes(*fairseq, "<mask>"))
        case "pegasus":
            return hf.PegasusTokenizer(vocab=_pieces("<pad>", "</s>", "<unk>"), offset=2)
        case "mbart":
            return hf.MBartTokenizer(vocab=_pieces(*fairseq))
        case "mbart50":
            return hf.MBart50Tokenizer(vocab=_pieces(*fairseq))
        case "gpt2":
            return hf.GPT2Tokenizer(**_bytes("<|endoftext|>"))
    tokenizer = hf.GPT2Tokenizer(**_bytes("<|endoftext|>"), eos_token="<|end|>")
    tokenizer.add_special_tokens({"extra_special_tokens": ["<|start|>"]})
    tokenizer.chat_template = CHAT_TEMPLATE
    return tokenizer


def _network(architecture, tokenizer):
    import transformers as hf

    ids = {f"{role}_token_id": getattr(tokenizer, f"{role}_token_id") for role in ("pad", "eos")}
    ids |= {"vocab_size": len(tokenizer), "bos_token_id": tokenizer.bos_token_id}
    if architecture == "t5":
        sizes = {"d_model": 32, "d_kv": 16, "d_ff": 64, "num_layers": 1, "num_heads": 2}
        config = hf.T5Config(**ids, **sizes, dropout_rate=0.0, decoder_start_token_id=0)
        return hf.T5ForConditionalGeneration(config)
    if architecture == "gpt2":
        dropouts = dict.fromkeys(("resid_pdrop", "embd_pdrop", "attn_pdrop"), 0.0)
        sizes = {"n_embd": 32, "n_layer": 1, "n_head": 2, "n_positions": 2 * POSITIONS}
        return hf.GPT2LMHeadModel(
            hf.GPT2Config(**ids, **sizes, **dropouts, initializer_range=SPREAD)
        )
    if architecture == "chat":
        sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 1}
        return hf.LlamaForCausalLM(
            hf.LlamaConfig(**ids, **sizes, num_attention_heads=2, initializer_range=SPREAD)
        )
    sizes = {
        f"{side}_{name}": size
        for side in ("encoder", "decoder")
        for name, size in (("layers", 1), ("attention_heads", 2), ("ffn_dim", 64))
    }
    start = tokenizer.pad_token_id if architecture == "pegasus" else tokenizer.eos_token_id
    config = hf.AutoConfig.for_model(
        architecture.removesuffix("50"),
        **ids,
        **sizes,
        d_model=32,
        dropout=0.0,
        init_std=SPREAD,
        max_position_embeddings=POSITIONS,
        decoder_start_token_id=start,
    )
    return hf.AutoModelForSeq2SeqLM.from_config(config)


@pytest.fixture(scope="session")
def tiny_text_models(tmp_path_factory):
    """Gives the folder of a tiny model of one of the ARCHITECTURES."""
    folders = {}

    def folder(architecture):
        import torch

        if architecture not in folders:
            out = tmp_path_factory.mktemp(f"tiny-{architecture}")
            tokenizer = _tokenizer(architecture)
            torch.manual_seed(0)
            _network(architecture, tokenizer).save_pretrained(out)
            tokenizer.save_pretrained(out)
            folders[architecture] = str(out)
        return folders[architecture]

    return folder


@pytest.fixture(scope="session")
def tiny_text_model(tiny_text_models):
    """The folder of a tiny T5. Untrained, it writes noise or nothing."""
    return tiny_text_models("t5")
