from typing import Any

from rest_framework import serializers

from corpora.formats.rows import MAX_TEXT_LENGTH


def text_field(**options: Any) -> serializers.CharField:
    """Checks a text that an annotator typed."""
    return serializers.CharField(allow_blank=True, max_length=MAX_TEXT_LENGTH, **options)
