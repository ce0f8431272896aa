"""The data folder, PANCH_HOME."""

import os
import secrets
from pathlib import Path

from filelock import BaseFileLock, FileLock

SECRET_KEY = "secret-key"


def location() -> Path:
    return Path(os.environ.get("PANCH_HOME") or "~/.panch").expanduser().absolute()


def create() -> Path:
    folder = location()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def schema_lock() -> BaseFileLock:
    """Held while tables change, so that commands which start together migrate once."""
    return FileLock(create() / "migrate.lock")


def secret_key() -> str:
    """The key that signs sessions, made on first use."""
    path = create() / SECRET_KEY
    with FileLock(path.with_suffix(".lock")):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()


def remember_address(address: str) -> None:
    """Note where the server listens, so that other commands print links that work."""
    (create() / "address").write_text(address)


def public_address() -> str:
    remembered = location() / "address"
    fallback = remembered.read_text() if remembered.exists() else "http://127.0.0.1:8000"
    return os.environ.get("PANCH_URL", "").rstrip("/") or fallback
