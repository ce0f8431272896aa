"""The language that a campaign mixes with English, in forms."""

from functools import cache
from typing import Any

from django import forms
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.text import capfirst

from corpora.codemix import languages
from corpora.errors import Refusal


class LanguageInput(forms.TextInput):
    def __init__(self) -> None:
        super().__init__({"list": "languages", "autocomplete": "off", "spellcheck": "false"})

    def render(self, *given: Any, **named: Any) -> SafeString:
        box = super().render(*given, **named)
        return format_html('{}<datalist id="languages">{}</datalist>', box, _options())


class LanguageField(forms.CharField):
    """It takes a tag or a name, and gives the tag as a campaign stores it."""

    widget = LanguageInput

    def __init__(self, **options: Any) -> None:
        super().__init__(
            label="Language mixed with English",
            help_text="Its name, or its BCP 47 tag: es is Spanish, ta is Tamil in its own script, "
            "and hi-Latn is Hindi in Roman script.",
            **options,
        )

    def clean(self, value: Any) -> str:
        try:
            return languages.parse(text).full_tag if (text := super().clean(value)) else ""
        except Refusal as refusal:
            raise forms.ValidationError(f"{capfirst(str(refusal))}.") from refusal


def reword_choices(field: Any, language: languages.Language) -> None:
    """For a field whose choices speak of Hinglish."""
    field.choices = [(value, language.reworded(str(label))) for value, label in field.choices]


@cache
def _options() -> SafeString:
    offered = ((one.tag, one.label) for one in languages.offered())
    return format_html_join("", '<option value="{}">{}</option>', offered)
