"""Take a summary out of what a chat model says around it."""

import re

from generation.endpoints.items import Unusable
from generation.endpoints.replies import EMPTY

LABEL = re.compile(
    r"""[#*\s]*(
        ((sure|certainly)[,.!]\ )?here(['’]s|\ is)\ [^\n:.]{0,40}summary[^\n:.]{0,60}:
        | (\w+-word\ |(article|chat)\ )?summary(\ \(?(in\ )?(about\ )?\d+\ words\)?)?
          \**(:|(?=\ *\n))
    )(\*\*)?\s*""",
    re.IGNORECASE | re.VERBOSE,
)
WORD_COUNT = re.compile(r"\s*[(\[](word count: \d+|\d+ words)[)\]]\Z", re.IGNORECASE)


def unlabelled(reply: str) -> str:
    """A label would count among its words, and tell annotators that a chat model wrote it."""
    while found := LABEL.match(reply):
        reply = reply[found.end() :]
    if not (summary := WORD_COUNT.sub("", reply)):
        raise Unusable(EMPTY)
    return summary
