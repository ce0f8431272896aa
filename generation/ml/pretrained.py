"""The one loader of Hugging Face models and tokenizers, which refuses incomplete ones."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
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


def load(
    auto_class: Any, role: str, name: str, *, as_saved: bool = False, unused: tuple[str, ...] = ()
) -> tuple[Any, Any]:
    with loading(role, name):
        network = load_network(auto_class, name, as_saved=as_saved, unused=unused)
        tokenizer = load_tokenizer(name)
    return tokenizer, network.to(best_device()).eval()


def load_tokenizer(name: str) -> Any:
    """Call it within `loading`."""
    try:
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except ValueError as error:
        raise ValueError(f"its tokenizer is missing or cannot be read: {error}") from error
    # Without the files, transformers makes one up from special tokens and at most a space.
    special = {*tokenizer.get_added_vocab(), *tokenizer.all_special_tokens}
    if len(tokenizer.get_vocab().keys() - special) <= 1:
        raise ValueError("it has no tokenizer; save one beside it with tokenizer.save_pretrained")
    return tokenizer


def load_network(
    auto_class: Any, name: str, *, as_saved: bool = False, unused: tuple[str, ...] = ()
) -> Any:
    """Call it within `loading`. Weights whose names start with one of `unused` may be absent."""
    network, report = auto_class.from_pretrained(
        name,
        dtype="auto" if as_saved else torch.float32,
        trust_remote_code=False,
        output_loading_info=True,
        # They come back in the report, so that the refusal is Panch's and not a traceback.
        ignore_mismatched_sizes=True,
    )
    # Transformers fills these at random, and the model would then give noise.
    for key in sorted({*report["missing_keys"], *(key for key, *_ in report["mismatched_keys"])}):
        # PEGASUS is published without its positions, which come from a formula.
        is_computed = "Sinusoidal" in type(network.get_submodule(key.rpartition(".")[0])).__name__
        if not (is_computed or key.startswith(unused)):
            raise ValueError(f"it has no weights for {key}")
    return network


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


def is_too_long(model: str, *texts: str, max_length: int) -> bool:
    """Whether `padded_batches` cuts this text, or this pair. It needs no weights."""
    tokenizer = _tokenizer(model)
    cleaned = (plain(tokenizer, text) for text in texts)
    encoded = tokenizer(*cleaned, split_special_tokens=True, verbose=False)
    return len(encoded["input_ids"]) > max_length


@cache
def _tokenizer(model: str) -> Any:
    with loading("model", model):
        return load_tokenizer(model)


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
