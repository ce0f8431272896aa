"""Load a Hugging Face model and its tokenizer onto the best device, ready for inference."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import torch
from safetensors import SafetensorError
from transformers import AutoTokenizer
from transformers.utils import cached_file

from generation.ml.options import ModelError


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@contextmanager
def loading(role: str, name: str) -> Iterator[None]:
    try:
        yield
    except UnpicklingError as error:  # torch's own message tells how to run the file's code
        cause = "its weights file is damaged, or holds more than weights"
        raise ModelError(f"cannot load the {role} {name!r}: {cause}") from error
    except (OSError, ValueError, SafetensorError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(f"cannot load the {role} {name!r}: {cause}") from error


def load(auto_class: Any, role: str, name: str, *, as_saved: bool = False) -> tuple[Any, Any]:
    dtype = "auto" if as_saved else torch.float32
    with loading(role, name):
        network = auto_class.from_pretrained(name, dtype=dtype, trust_remote_code=False)
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    return tokenizer, network.to(best_device()).eval()


def revision(location: str, config_name: str, settings_name: str) -> str:
    """The hub commit, or for a folder a checksum of its weights and of Panch's settings there."""
    folder = Path(location)
    if not folder.is_dir():
        return Path(str(cached_file(location, config_name))).parent.name[:12]
    checksum = hashlib.sha256()
    for path in sorted(
        p for n in ("*.safetensors", "*.bin", settings_name) for p in folder.glob(n)
    ):
        with path.open("rb") as weights:
            checksum.update(hashlib.file_digest(weights, "sha256").digest())
    return checksum.hexdigest()[:12]


def last_change(model: str) -> float:
    """For the key of a cache of models, so that a retrained folder loads anew."""
    files = Path(model).iterdir() if Path(model).is_dir() else []
    return max((file.stat().st_mtime for file in files), default=0.0)


def is_out_of_memory(error: Exception) -> bool:
    # On a CPU, torch raises a plain RuntimeError.
    is_on_cpu = "can't allocate memory" in str(error)
    return is_on_cpu or isinstance(error, torch.OutOfMemoryError | MemoryError)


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
