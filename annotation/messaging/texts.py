"""The check on what a lead writes to annotators."""

from annotation.models.answers import MAX_REASON_LENGTH
from corpora.errors import Refusal
from corpora.formats.rows import RowError, storable_text


def checked(text: str, name: str) -> str:
    length = len(text.replace("\r\n", "\n").strip())
    if length > MAX_REASON_LENGTH:
        raise Refusal(f"the {name} has {length:,} characters; the limit is {MAX_REASON_LENGTH:,}")
    try:
        return storable_text(text, name)
    except RowError as error:
        raise Refusal(str(error)) from error
