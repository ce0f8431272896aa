"""Take the result out of a chat completion, or say why it has none."""

import json
import re
from collections.abc import Mapping
from typing import Any

from corpora.formats.rows import UNSTORABLE
from generation.endpoints.items import Request, Unusable

REFUSED = "the model refused"
CUT_PROMPT = "the server seems to have cut the prompt to its context"
LONG_PROMPT = "the prompt is longer than the server’s context"
CUT_REPLY = "the reply was cut at its token limit"
EMPTY = "the reply was empty"
NOT_JSON = "the reply was not valid JSON"

# Some chat templates open the tag themselves, so a reply may have only the closing one.
REASONING = re.compile(r"\A.*</think>|<think>.*\Z", re.DOTALL)
REFUSAL_IN_WORDS = re.compile(
    r"((I[’']m sorry|I am sorry|Sorry|I apologi[sz]e|Unfortunately)[,.]? (but )?)?"
    r"I( can[’']?t| cannot| won[’']t| will not|([’']m| am) (unable|not able) to) "
    r"(help|assist|provide|summari[sz]e|translate|comply|fulfil|generate|create|do that)",
    re.IGNORECASE,
)


def result(choice: Mapping[str, Any], request: Request) -> Any:
    message, ending = choice["message"], choice.get("finish_reason")
    if message.get("refusal") or ending == "content_filter":
        raise Unusable(REFUSED)
    if ending == "length":
        raise Unusable(CUT_REPLY)
    if ending in ("abort", "error"):
        raise Unusable("the server broke off its reply")
    text = UNSTORABLE.sub("", REASONING.sub("", _content(message))).strip()
    if not text:
        raise Unusable(EMPTY)
    if REFUSAL_IN_WORDS.match(text):
        raise Unusable(REFUSED)
    return request.read(_json(text, request.schema) if request.schema else text)


def _content(message: Mapping[str, Any]) -> str:
    """Reasoning in a field or a part of its own is not read."""
    content = message.get("content") or ""
    if isinstance(content, list):
        return "".join(part.get("text") or "" for part in content if part.get("type") == "text")
    return str(content)


def _json(text: str, schema: Mapping[str, Any]) -> Any:
    """A server that ignores the schema often puts the object in a code fence, or in a sentence."""
    # Here, since only a worker needs its memory.
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match

    try:
        value = json.loads(text[text.index("{") : text.rindex("}") + 1].replace("\\u0000", ""))
        json.dumps(value, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, RecursionError) as error:
        raise Unusable(NOT_JSON) from error
    if wrong := best_match(Draft202012Validator(schema).iter_errors(value)):
        where = f", at {wrong.absolute_path[0]}" if wrong.absolute_path else ""
        raise Unusable(f"the reply’s JSON was not of the form asked for{where}")
    return value
