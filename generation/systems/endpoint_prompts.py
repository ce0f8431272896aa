"""What an endpoint is asked, when it is a system."""

from dataclasses import replace

from corpora.errors import Refusal
from corpora.materials import Material
from generation.endpoints.items import Request
from generation.endpoints.summaries import unlabelled
from generation.ml.text_models import prompts
from generation.ml.text_models.languages import Mixed
from generation.ml.text_models.settings import Decoding

MAX_NEW_TOKENS = 1024
MAX_PROMPT_LENGTH = 20_000


def default(direction: str, material: Material, language: Mixed) -> str:
    of_chats = prompts.default(prompts.Family.CHAT, direction, language)
    asked = of_chats if material.is_chat else prompts.FOR_OTHER_TEXTS
    return f"{asked} Reply with the summary alone."


def completed(decoding: Decoding, direction: str, material: Material) -> Decoding:
    """With the defaults filled in, so that a system keeps them if Panch's change."""
    others = replace(decoding, prompt=None, max_new_tokens=None, language=None)
    if given := [name for name, value in vars(others).items() if value is not None]:
        raise Refusal(f"an endpoint takes no {given[0].replace('_', ' ')}")
    prompt = default(direction, material, decoding.mixed_with)
    return decoding.over(Decoding(prompt=prompt, max_new_tokens=MAX_NEW_TOKENS))


def request(source: str, decoding: Decoding) -> Request:
    head, tail = prompts.around(decoding.prompt or "")
    return Request(
        f"{head}{source}{tail}", decoding.max_new_tokens or MAX_NEW_TOKENS, read=unlabelled
    )
