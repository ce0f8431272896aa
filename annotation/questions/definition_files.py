"""Files of questions, in YAML or JSON."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml

from annotation.questions import definitions
from annotation.questions.definitions import Definitions
from corpora.errors import Refusal
from corpora.formats.files import InputFile
from corpora.formats.limits import NESTING
from corpora.formats.rows import FileError

MAX_BYTES = 2**20
# Several times what the largest set of questions has. A few aliases can stand for billions.
MAX_VALUES = 50_000
FENCE = re.compile(r"\A```\w*$|^```\Z", re.MULTILINE)
MERGE_KEY = "<<"
TOO_DEEP = "it is nested too deeply, or an alias is inside its own anchor"


def read(name: str, data: bytes) -> Definitions:
    """The name's ending only decides whether a syntax error is told as JSON's or as YAML's."""
    if len(data) > MAX_BYTES:
        raise Refusal(f"it is over {MAX_BYTES // 2**20} MiB, which is too large for questions")
    try:
        text = "\n".join(InputFile(Path("questions"), data=data).lines())
    except FileError as error:
        raise Refusal("it is not YAML or JSON text; save it as UTF-8") from error
    # Text that was copied from a web page may have no-break spaces, and its Markdown fence.
    text = FENCE.sub("", text.replace("\N{NO-BREAK SPACE}", " "))
    if not text:
        raise Refusal("it is empty")
    try:
        return definitions.read(_parsed(text, is_json=name.lower().endswith(".json")))
    except RecursionError as error:
        raise Refusal(TOO_DEEP) from error


def as_yaml(given: Definitions) -> str:
    written = definitions.written(given)
    for question in written["questions"]:
        if isinstance(names := question.get("labels"), dict):
            question["labels"] = {int(point): name for point, name in names.items()}
    return yaml.safe_dump(written, allow_unicode=True, sort_keys=False, width=100)


def _parsed(text: str, *, is_json: bool) -> object:
    try:
        # Numbers stay as they were typed, as in YAML, so that the option 1.10 is not 1.1.
        return json.loads(text, object_pairs_hook=_json_object, parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        if is_json:
            place = f"line {error.lineno}, column {error.colno}"
            raise Refusal(f"{place}: it is not valid JSON: {error.msg}") from error
    try:
        # Nodes, not objects: YAML would make `no` a boolean, and let a repeated key pass.
        documents = [one for one in yaml.compose_all(text, yaml.BaseLoader) if one.value]
    except yaml.MarkedYAMLError as error:
        raise Refusal(_syntax_error(error)) from error
    except (yaml.YAMLError, ValueError, OverflowError) as error:  # the last two from "\U…"
        raise Refusal("it has a character that YAML does not allow") from error
    if len(documents) > 1:
        raise Refusal(f"{_line(documents[1])}: a second YAML document begins; keep to one")
    return _Nodes().value_of(documents[0]) if documents else []


def _json_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in pairs:
        if name in found:
            raise Refusal(_given_twice(name, pairs))
        found[name] = value
    return found


def _given_twice(name: str, pairs: Iterable[tuple[str, Any]]) -> str:
    key = next((value for setting, value in pairs if setting == "key"), None)
    return f"{name!r:.60} is given twice" + (f" in the question {key!r:.60}" if key else "")


def _syntax_error(error: yaml.MarkedYAMLError) -> str:
    mark, problem = error.problem_mark, error.problem or ""
    place = f"line {mark.line + 1}, column {mark.column + 1}: " if mark else ""
    if error.context_mark and mark and error.context_mark.line < mark.line:
        problem += f", {error.context} from line {error.context_mark.line + 1}"
    hint = "Check the indentation, and put quotes around a text that has any of : ? , [ ] { }"
    if r"'\t'" in problem:
        hint = "Use spaces in place of tabs."
    return f"{place}it is not valid YAML: {problem:.200}. {hint}"


class _Nodes:
    """Turns YAML's nodes into texts, lists and dictionaries, and counts what aliases expand to."""

    def __init__(self) -> None:
        self.values = self.characters = 0

    def value_of(self, node: yaml.Node, depth: int = 0) -> Any:
        self.values += 1
        self.characters += len(node.value)
        if self.values > MAX_VALUES or self.characters > 2 * MAX_BYTES:
            raise Refusal("it holds too much for questions, once any aliases are expanded")
        if depth > NESTING:
            raise Refusal(f"{_line(node)}: {TOO_DEEP}")
        if isinstance(node, yaml.ScalarNode):
            return None if node.value in ("", "~", "null") and not node.style else node.value
        if isinstance(node, yaml.SequenceNode):
            return [self.value_of(one, depth + 1) for one in node.value]
        return self._mapping(node, depth + 1)

    def _mapping(self, node: yaml.Node, depth: int) -> dict[str, Any]:
        own: dict[str, Any] = {}
        for name, value in node.value:
            if not isinstance(name, yaml.ScalarNode):
                raise Refusal(f"{_line(name)}: put quotes around a text that has brackets")
            if name.value in own:
                hint = "; a dash begins each question" if "key" in own else ""
                raise Refusal(f"{_line(name)}: {_given_twice(name.value, own.items())}{hint}")
            own[name.value] = self.value_of(value, depth)
        merged = own.pop(MERGE_KEY, [])
        for shared in merged if isinstance(merged, list) else [merged]:
            if not isinstance(shared, dict):
                raise Refusal(f"{_line(node)}: {MERGE_KEY} takes an alias of other settings")
            own = shared | own
        return own


def _line(node: yaml.Node) -> str:
    return f"line {node.start_mark.line + 1}"
