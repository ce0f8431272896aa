"""The default prompt for each family of models and each task."""

import re
from enum import Enum, auto

from generation.ml.text_models.languages import Mixed
from generation.ml.text_models.settings import TO_ENGLISH, TO_HINGLISH

TEXT = "{text}"


class Family(Enum):
    T5 = auto()
    ENCODER_DECODER = auto()  # BART, PEGASUS, mBART
    CAUSAL = auto()
    CHAT = auto()


_TRANSLATING = {
    TO_HINGLISH: "translate English to Hinglish: {text}",
    TO_ENGLISH: "translate Hinglish to English: {text}",
}
_HINGLISH = "Hinglish (Hindi mixed with English, in the Latin alphabet)"
PROMPTS = {
    Family.T5: {
        "e2e": "summarize: {text}",
        "h2e": "summarize in English: {text}",
        "h2h": "summarize in Hinglish: {text}",
        **_TRANSLATING,
    },
    # Their published summarisers were trained on bare text.
    Family.ENCODER_DECODER: {"e2e": TEXT, "h2e": TEXT, "h2h": TEXT, **_TRANSLATING},
    Family.CAUSAL: {
        "e2e": "{text}\nTL;DR:",
        "h2e": "{text}\nTL;DR in English:",
        "h2h": "{text}\nTL;DR in Hinglish:",
        TO_HINGLISH: "English: {text}\nHinglish:",
        TO_ENGLISH: "Hinglish: {text}\nEnglish:",
    },
    Family.CHAT: {
        "e2e": "{text}\n\nSummarise this chat in one or two sentences.",
        "h2e": "{text}\n\nSummarise this Hindi-English chat in one or two English sentences.",
        "h2h": f"{TEXT}\n\nSummarise this chat in one or two sentences of {_HINGLISH}.",
        TO_HINGLISH: f"Translate into {_HINGLISH}. Reply with the translation alone.\n\n{TEXT}",
        TO_ENGLISH: "Translate into English. Reply with the translation alone.\n\n{text}",
    },
}
# In place of a chat model's usual prompt, for an article or a sentence.
FOR_OTHER_TEXTS = "{text}\n\nSummarise this text briefly."

# Model-written. Shown to a chat model that was not trained to translate, for Hinglish alone.
SAMPLE_TRANSLATIONS = (
    ("Are you coming to the office tomorrow?", "Kya tum kal office aa rahe ho?"),
    ("Sorry, I missed the bus. I'll be late.", "Sorry, meri bus miss ho gayi. Main late hounga."),
    ("Meera will book the tickets tonight.", "Meera aaj raat tickets book karegi."),
)


def default(family: Family, task: str, language: Mixed) -> str:
    words = {
        _HINGLISH: f"{language['mix']} ({language['explained']})",
        "Hinglish": language["mix"],
        "Hindi": language["name"],
    }
    return re.sub("|".join(map(re.escape, words)), lambda one: words[one[0]], PROMPTS[family][task])


def around(prompt: str) -> tuple[str, str]:
    """What stands before the text, and what after it."""
    head, has_place, tail = prompt.partition(TEXT)
    needs_space = not has_place and head and not head[-1].isspace()
    return (f"{head} " if needs_space else head), tail
