"""The one loader of Hugging Face models and tokenizers, which refuses incomplete ones."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, TypeVar

import torch
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import EntryNotFoundError
from safetensors import SafetensorError
from transformers import AutoTokenizer

from generation.ml.options import ModelError

Model = TypeVar("Model")

BATCH_TOKENS = {"cpu": 1_500, "cuda": 16_000}


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@contextmanager
def loading(role: str, name: str) -> Iterator[None]:
    """Turn the libraries' errors into a ModelError that names the model."""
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


# For the fixed models that a process uses again and again.
shared = cache(load)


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


def optional_file(model: str, name: str) -> Path | None:
    """A file in the model's folder or hub repository, if it has one of that name."""
    if Path(model).is_dir():
        return file if (file := Path(model, name)).is_file() else None
    try:
        return Path(hf_hub_download(model, name))
    except EntryNotFoundError:  # also raised offline, for a file that was never downloaded
        return None


def revision(model: str, *patterns: str, config: str = "config.json") -> str:
    """A loaded model's hub commit, or a checksum of a folder's weights and matching files."""
    folder = Path(model)
    if not folder.is_dir():
        return Path(hf_hub_download(model, config, local_files_only=True)).parent.name[:12]
    checksum = hashlib.sha256()
    for path in sorted(p for n in ("*.safetensors", "*.bin", *patterns) for p in folder.glob(n)):
        with path.open("rb") as file:
            checksum.update(hashlib.file_digest(file, "sha256").digest())
    return checksum.hexdigest()[:12]


def cached(load: Callable[..., Model]) -> Callable[..., Model]:
    """Keep the last model that `load` gave, until its folder changes, as it does in retraining."""
    keep = lru_cache(maxsize=1)(lambda last_change, *arguments: load(*arguments))

    def load_if_changed(model: str, *arguments: Any) -> Model:
        files = Path(model).iterdir() if Path(model).is_dir() else []
        return keep(max((file.stat().st_mtime for file in files), default=0.0), model, *arguments)

    return load_if_changed


def is_out_of_memory(error: Exception) -> bool:
    # On a CPU, torch raises a plain RuntimeError.
    is_on_cpu = "can't allocate memory" in str(error)
    return is_on_cpu or isinstance(error, torch.OutOfMemoryError | MemoryError)


def by_length(sizes: list[int], tokens: int) -> Iterator[list[int]]:
    """Indexes of `sizes`, in batches of similar length that hold about `tokens` when padded."""
    batch: list[int] = []
    for index in sorted(range(len(sizes)), key=sizes.__getitem__):
        if batch and (len(batch) + 1) * sizes[index] > tokens:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def detokenised(tokenizer: Any, text: str) -> str:
    """Corpora such as Gigaword write "Japan 's", which the models never saw."""
    return str(tokenizer.clean_up_tokenization(" ".join(text.split())))


@dataclass(frozen=True)
class Batcher:
    """Turns texts, or pairs of texts, into a network's inputs."""

    tokenizer: Any
    max_tokens: int
    detokenise: bool = True

    def is_too_long(self, *texts: str) -> bool:
        """Whether `batches` truncates this text, or this pair."""
        encoded = self._encode(*([text] for text in texts), verbose=False)
        return len(encoded["input_ids"][0]) > self.max_tokens

    def batches(self, *columns: Sequence[str], **options: Any) -> Iterator[tuple[list[int], Any]]:
        """The indexes of each batch's texts, and its inputs. `options` are the tokenizer's."""
        encoded = self._encode(*columns, truncation=True, max_length=self.max_tokens, **options)
        device, sizes = best_device(), [len(ids) for ids in encoded["input_ids"]]
        for indexes in by_length(sizes, BATCH_TOKENS[device.type]):
            rows = {name: [column[at] for at in indexes] for name, column in encoded.items()}
            padded = self.tokenizer.pad(rows, padding_side="right", return_tensors="pt")
            yield indexes, padded.to(device)

    def _encode(self, *columns: Sequence[str], **options: Any) -> Any:
        clean = partial(detokenised, self.tokenizer) if self.detokenise else str
        texts = ([clean(text) for text in column] for column in columns)
        # split_special_tokens keeps a literal "[SEP]" in a text from acting as one.
        return self.tokenizer(*texts, split_special_tokens=True, **options)


def is_too_long(model: str, *texts: str, max_length: int) -> bool:
    """As `Batcher.is_too_long`, without loading the model's weights."""
    return Batcher(_tokenizer(model), max_length).is_too_long(*texts)


@cache
def _tokenizer(model: str) -> Any:
    with loading("model", model):
        return load_tokenizer(model)
