"""What is asked of an endpoint: items of work, each of one or more requests."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

BYTES_PER_TOKEN = 4
TOKENS_OF_CHAT_TEMPLATE = 30
# An admin's `parameters` replace these. A null takes one out.
PARAMETERS = {"temperature": 0}
REPLY_LIMITS = ("max_tokens", "max_completion_tokens")


class Unusable(Exception):
    """A reply is no result. Faults are listed by this message, so it holds none of the reply."""


@dataclass(frozen=True)
class Request:
    prompt: str
    max_tokens: int
    # A JSON schema for the reply. Some servers ignore it, so the prompt must describe it too.
    schema: Mapping[str, Any] | None = None
    # Turns the reply's text, or its JSON if there is a schema, into a result. May raise Unusable.
    read: Callable[[Any], Any] = lambda reply: reply

    @property
    def prompt_tokens(self) -> int:
        return estimated_tokens(self.prompt) + TOKENS_OF_CHAT_TEMPLATE

    def body(self, parameters: Mapping[str, Any]) -> dict[str, Any]:
        """All of the request but its model and its message."""
        own: dict[str, Any] = dict(PARAMETERS)
        if not any(name in parameters for name in REPLY_LIMITS):
            own["max_tokens"] = self.max_tokens
        if self.schema:
            form = {"name": "reply", "strict": True, "schema": self.schema}
            own["response_format"] = {"type": "json_schema", "json_schema": form}
        return {
            name: value for name, value in (own | dict(parameters)).items() if value is not None
        }

    def reply_tokens(self, parameters: Mapping[str, Any]) -> int:
        """The most that the reply may take."""
        return next(filter(None, map(parameters.get, REPLY_LIMITS)), self.max_tokens)


@dataclass(frozen=True)
class Item:
    """What is stored, or reported as a fault, as a whole."""

    key: int  # the id of its row
    label: str  # its document's imported id
    requests: Sequence[Request]
    takes_some: bool = False  # whether it is stored even if some of its replies are unusable


# Makes the items with these keys. It may leave out one that is no longer wanted.
Build = Callable[[Sequence[int]], Iterable[Item]]
# Items with a result for every request, or for the usable ones if the item `takes_some`.
Done = list[tuple[Item, list[Any]]]


def estimated_tokens(text: str) -> int:
    """The server's tokenizer is unknown."""
    return -(-len(text.encode()) // BYTES_PER_TOKEN)
