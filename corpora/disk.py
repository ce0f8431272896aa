"""Recognise a full disk, however a library reports it, and say so in one line."""

import errno
import re
from collections.abc import Iterator
from contextlib import contextmanager

FULL = "the disk is full"
CAUSES = {
    errno.ENOSPC: FULL,
    errno.EDQUOT: "the disk quota is used up",
    errno.EFBIG: "the file is larger than the disk or the account allows",
}
# By SQLite's name for an error, or PostgreSQL's SQLSTATE.
DATABASE_CAUSES = {
    **dict.fromkeys(("SQLITE_FULL", "53100"), FULL),
    **dict.fromkeys(("SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE"), "the disk is full or failing"),
}
# The errors of lxml, safetensors and tokenizers, which give the number only within their message.
WORDED_ERRORS = ("SerialisationError", "SafetensorError", "Exception")
TEMPORARY_FOLDER = "to the temporary folder (TMPDIR)"


class DiskFull(Exception):
    """Not a Refusal: the request was good, and may be repeated once there is room."""

    def __init__(self, place: object, cause: str = FULL) -> None:
        super().__init__(f"cannot write {place}: {cause}; make room and try again")


def full_disk(error: BaseException | None, place: object = "a file") -> DiskFull | None:
    """The full disk behind `error`, if there is one. Cleaning up often raises a second error."""
    seen: list[BaseException] = []
    while error is not None and error not in seen:
        seen.append(error)
        error = error.__cause__ or error.__context__
    if known := next((one for one in seen if isinstance(one, DiskFull)), None):
        return known
    for one in seen:
        code = getattr(one, "sqlite_errorname", None) or getattr(one, "pgcode", None)
        if code in DATABASE_CAUSES:
            return DiskFull("to the database", DATABASE_CAUSES[code])
        if cause := _cause(one):
            return DiskFull(place, cause)
    return None


@contextmanager
def writing(place: object) -> Iterator[None]:
    """Raise DiskFull, naming `place`, if the block fails for lack of room."""
    try:
        yield
    except Exception as error:
        if (full := full_disk(error, place)) and full is not error:
            raise full from error
        raise


def _cause(error: BaseException) -> str:
    if isinstance(error, OSError):
        return CAUSES.get(error.errno or 0, "")
    for number, cause in CAUSES.items() if type(error).__name__ in WORDED_ERRORS else ():
        if re.search(rf"^IO_{errno.errorcode[number]}$|\(os error {number}\)", str(error)):
            return cause
    return ""
