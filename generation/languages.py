"""Between a corpus's language and what a model is told of it."""

from babel.core import get_global

from corpora.codemix.languages import Language
from generation.ml.text_models.languages import HINGLISH, Mixed
from generation.ml.text_models.settings import Decoding


def for_model(language: Language) -> Mixed:
    if language.is_hinglish:
        return HINGLISH
    aliases = get_global("language_aliases").items()
    return Mixed(
        code=language.code,
        script=language.script,
        label=language.label,
        name=language.name,
        mix=language.mix,
        explained=language.mix_explained,
        other_codes=sorted(alias for alias, code in aliases if code == language.code),
    )


def of(decoding: Decoding) -> Language:
    return Language(decoding.mixed_with["code"], decoding.mixed_with["script"])
