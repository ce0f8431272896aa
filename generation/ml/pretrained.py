"""Load a Hugging Face model and its tokenizer onto the best device, ready for inference."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from safetensors import SafetensorError
from transformers import AutoTokenizer

from generation.ml.options import ModelError


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@contextmanager
def loading(role: str, name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, SafetensorError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(f"cannot load the {role} {name!r}: {cause}") from error


def load(auto_class: Any, role: str, name: str) -> tuple[Any, Any]:
    with loading(role, name):
        network = auto_class.from_pretrained(name, dtype=torch.float32, trust_remote_code=False)
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    return tokenizer, network.to(best_device()).eval()


def plain(tokenizer: Any, text: str) -> str:
    """Corpora such as Gigaword write "Japan 's", which the models never saw."""
    return str(tokenizer.clean_up_tokenization(" ".join(text.split())))


def by_length(sizes: list[int], tokens: int) -> Iterator[list[int]]:
    """Places in `sizes`, in batches of like length that hold about so many tokens when padded."""
    batch: list[int] = []
    for place in sorted(range(len(sizes)), key=sizes.__getitem__):
        if batch and (len(batch) + 1) * sizes[place] > tokens:
            yield batch
            batch = []
        batch.append(place)
    if batch:
        yield batch


def padded_batches(
    tokenizer: Any, device: torch.device, *texts: list[str], max_length: int
) -> Iterator[tuple[list[int], Any]]:
    """Each batch's places among the texts (or pairs of texts), and its model inputs."""
    cleaned = [[plain(tokenizer, text) for text in column] for column in texts]
    # split_special_tokens keeps a literal "[SEP]" in the text from acting as one.
    encoded = tokenizer(*cleaned, truncation=True, max_length=max_length, split_special_tokens=True)
    sizes = [len(ids) for ids in encoded["input_ids"]]
    for places in by_length(sizes, 1_500 if device.type == "cpu" else 16_000):
        rows = {name: [column[at] for at in places] for name, column in encoded.items()}
        yield places, tokenizer.pad(rows, return_tensors="pt").to(device)
