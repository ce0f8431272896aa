"""Seeded train, validation and test splits that stay as they are when more chats are added."""

import hashlib
import re
from collections.abc import Sequence

Shares = tuple[float, float, float]

NAMES = ("train", "val", "test")
DEFAULT_SHARES: Shares = (5831, 500, 500)  # GupShup's


def split_of(chat_id: str, *, seed: int = 0, shares: Shares = DEFAULT_SHARES) -> str:
    """Chosen by a hash of the chat's id and the seed, so the shares are met only on average."""
    digest = hashlib.blake2b(f"{seed} {chat_id}".encode(), digest_size=6).digest()
    draw = int.from_bytes(digest) / 256 ** len(digest) * sum(shares)
    train, validation, _ = shares
    return NAMES[(draw >= train) + (draw >= train + validation)]


def format_shares(shares: Sequence[float]) -> str:
    return "/".join(f"{share:.9f}".rstrip("0").rstrip(".") for share in shares)


def parse_shares(text: str) -> Shares:
    """Read 80/10/10 or 0.8,0.1,0.1. They need not add up to anything."""
    parts = re.split(r"\s*[/,:]\s*", text.strip())
    if len(parts) == len(NAMES) and all(re.fullmatch(r"\d{0,9}\.?\d{1,9}", p) for p in parts):
        train, validation, test = map(float, parts)
        if train + validation + test:
            return train, validation, test
    raise ValueError(f"{text!r} is not three shares for train, val and test, such as 80/10/10")
