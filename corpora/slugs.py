import re

from corpora.errors import Refusal

MAX_SLUG_LENGTH = 50


def checked_slug(slug: str) -> str:
    if not re.fullmatch(rf"[-\w]{{1,{MAX_SLUG_LENGTH}}}", slug, flags=re.ASCII):
        raise Refusal(
            f"{slug!r} cannot be a slug: use up to {MAX_SLUG_LENGTH} letters, digits, - and _"
        )
    return slug
