"""What an endpoint is asked about one chat. Each box is a key of the reply, which aligns them."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from annotation.kinds.translation.machine_translation.cleaning import cleaned
from corpora.codemix.languages import Language
from generation.endpoints.items import Request, Unusable, estimated_tokens

PROMPT = """\
Translate an English chat and its summary into {language}. \
Follow the guidelines that the team's translators have.

<guidelines>
{guidelines}
</guidelines>
{examples}
The chat follows as JSON. Reply with one JSON object that has the same keys, and for each key the \
translation of its text as a string. Leave out the speakers' names, and never join or split turns.

{chat}"""
EXAMPLES = "\nThe team translated these turns like this:\n\n{pairs}\n"
# Hinglish takes about twice the tokens of its English, and each key takes some more.
GROWTH, TOKENS_PER_BOX, SPARE_TOKENS = 3, 16, 128
GROWTH_IN_OTHER_SCRIPTS = 10  # which some vocabularies spell byte by byte

Box = Mapping[str, Any]  # as in `TranslationSource.boxes`


def prompt_for(language: Language) -> str:
    return PROMPT.replace("{language}", f"{language.mix}, which is {language.mix_explained}")


def request(
    boxes: Sequence[Box], guidelines: str, examples: Sequence[tuple[str, str]], language: Language
) -> Request:
    """Its result is a text for each box."""
    keys = [*(f"turn_{number}" for number in range(1, len(boxes))), "summary"]
    asked = {key: box for key, box in zip(keys, boxes, strict=True) if box["text"].strip()}
    shown = {key: {n: box[n] for n in ("speaker", "text") if box[n]} for key, box in asked.items()}
    pairs = "\n".join(f"{_json(english)} → {_json(text)}" for english, text in examples)

    def read(reply: dict[str, str]) -> list[str]:
        found = {
            key: cleaned(one["text"], reply[key], one["speaker"], language)
            for key, one in asked.items()
        }
        texts = [found.get(key, "") for key in keys]
        if not any(texts[:-1]):
            raise Unusable("every turn came back empty")
        return texts

    growth = GROWTH if language.is_latin else GROWTH_IN_OTHER_SCRIPTS
    english = sum(estimated_tokens(box["text"]) for box in boxes)
    return Request(
        prompt_for(language).format(
            guidelines=guidelines,
            examples=EXAMPLES.format(pairs=pairs) if pairs else "",
            chat="{\n" + ",\n".join(f'"{key}": {_json(box)}' for key, box in shown.items()) + "\n}",
        ),
        max_tokens=growth * english + TOKENS_PER_BOX * len(asked) + SPARE_TOKENS,
        schema={
            "type": "object",
            "properties": {key: {"type": "string"} for key in asked},
            "required": list(asked),
            "additionalProperties": False,
        },
        read=read,
    )


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
