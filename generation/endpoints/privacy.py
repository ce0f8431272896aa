"""What leads and releases may see of the things that an admin gave for an endpoint."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

WITHHELD = "[withheld]"
PLAIN_NAME = re.compile(r"[A-Za-z_]{1,40}\d?|\d{1,7}")  # `logit_bias` has tokens' ids as names
PLAIN_WORD = re.compile(r"[a-z_]{1,16}")
PRIVATE_NAME = re.compile(r"key|secret|pass|auth|user|account|host|url|(^|_)(token|id)$", re.I)


def public_name(model: str) -> str:
    """llama.cpp and vLLM may call a model by its path."""
    return PurePosixPath(model).name if model.startswith(("/", ".", "~")) else model


def public_settings(value: Any) -> Any:
    """Numbers, booleans and plain words stay. Any other text may be an address or a secret."""
    if isinstance(value, dict):
        kept = {
            name: WITHHELD if PRIVATE_NAME.search(name) else public_settings(inner)
            for name, inner in value.items()
            if PLAIN_NAME.fullmatch(name)
        }
        return kept if len(kept) == len(value) else kept | {WITHHELD: WITHHELD}
    if isinstance(value, list):
        return list(map(public_settings, value))
    return WITHHELD if isinstance(value, str) and not PLAIN_WORD.fullmatch(value) else value


def private_texts(settings: dict[str, Any]) -> set[str]:
    """Those that `public_settings` withholds."""
    return set(_texts(settings)) - set(_texts(public_settings(settings)))


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _texts(inner)
    elif isinstance(value, str) and len(value) > 3:  # a shorter one is a stop mark or the like
        yield value
