"""What an endpoint is asked, when it is a generator: one summary for each length in words."""

from collections.abc import Sequence

from corpora.materials import Material
from corpora.models import Document
from generation.endpoints.items import Build, Item, Request
from generation.endpoints.summaries import unlabelled
from generation.ml import options

DEFAULT_LENGTHS = {Material.SENTENCE: "6,9,12,15", Material.ARTICLE: "20,40,60,80"}
MAX_WORDS, MAX_LENGTHS = 1000, 20
# Generous, since models overshoot, some reason first, and other scripts take more tokens a word.
SPARE_TOKENS, TOKENS_PER_WORD = 512, 4


def lengths(text: str, material: Material) -> list[int]:
    """As `options.parse_lengths`, in words. An empty text gives the material's default."""
    found = options.parse_lengths(text or DEFAULT_LENGTHS[material], highest=MAX_WORDS)
    if len(found) > MAX_LENGTHS:
        raise ValueError(
            f"{text!r} is {len(found)} lengths, each of which takes a request for every source; "
            f"give at most {MAX_LENGTHS}, such as {DEFAULT_LENGTHS[material]}"
        )
    return found


def default(material: Material) -> str:
    return (
        f"Summarise this {material.noun} in about {{words}} words, in the language that it is "
        "written in. Use only what it says. Reply with the summary alone.\n\n{text}"
    )


def requests(prompt: str, source: str, sizes: Sequence[int]) -> list[Request]:
    """Each gives the length that it asked for, with the reply."""

    def request(words: int) -> Request:
        filled = prompt.format(words=words, text=source)
        room = SPARE_TOKENS + TOKENS_PER_WORD * words
        return Request(filled, room, read=lambda reply: (words, unlabelled(reply)))

    return list(map(request, sizes))


def items(prompt: str, sizes: Sequence[int]) -> Build:
    """By the documents' ids. One unusable reply does not cost a source its other candidates."""
    return lambda keys: [
        Item(one.pk, one.external_id, requests(prompt, one.source, sizes), takes_some=True)
        for one in Document.objects.filter(pk__in=keys).order_by("pk")
    ]
