from collections.abc import Iterable

from annotation.questions import definitions
from annotation.questions.types import Preference
from corpora.errors import Refusal
from corpora.formats.preference_columns import ONLY_QUESTION

OVERALL = Preference(ONLY_QUESTION, "Overall", "Which summary is better overall?")


def about_each(keys: Iterable[str]) -> definitions.Definitions:
    """The questions of an imported study, whose file gives only their names."""

    def wording(key: str) -> str:
        named = f"Which summary is better by the criterion “{key.replace('_', ' ')}”?"
        return OVERALL.wording if key == OVERALL.field else named

    listed = [{"key": key, "type": Preference.type_name, "text": wording(key)} for key in keys]
    try:
        return definitions.read(listed)
    except Refusal as refusal:
        raise Refusal(f"rename the column of its {refusal}") from refusal
