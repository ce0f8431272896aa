"""Checks on a translation. Each has a stable id, a message and one predicate."""

import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import regex

DEVANAGARI = regex.compile(r"[\p{Devanagari}\u0964\u0965]")  # the dandas belong to no one script
WORD = regex.compile(r"\p{L}+")
# Below these sizes, a turn can rightly double or halve, and a chat can rightly stay English.
MIN_LETTERS_FOR_LENGTH = 30
MAX_LENGTH_RATIO = 3
MIN_WORDS_FOR_UNTRANSLATED = 8
NUMBER_WORDS = {
    "1": "ek|one|pehl[aei]|pahl[aei]|first",
    "2": "do|dono|two|d(?:u|oo)sr[aei]|second",
    "3": "teen|tin|teeno|three|t(?:i|ee)sr[aei]|third",
    "4": "chaa?r|four|chauth[aei]",
    "5": "paa?nch|five",
    "6": "chh?[ae]h?|six",
    "7": "saa?t|seven",
    "8": "aa?th|eight",
    "9": "nau|nine",
    "10": "d[au]s|ten",
}


@dataclass(frozen=True)
class Box:
    """One turn, or the summary."""

    source: str
    text: str
    keep: Sequence[Mapping[str, str]] = ()


@dataclass(frozen=True)
class Finding:
    check: str
    message: str
    blocks: bool
    position: int | None  # the box's index, or None for the whole chat


@dataclass(frozen=True)
class BoxCheck:
    id: str
    message: str
    fails: Callable[[Box], bool]
    blocks: bool = False


@dataclass(frozen=True)
class ItemCheck:
    id: str
    message: str  # with {} for the item
    survives: Callable[[str, str], bool]  # given the item and the translation


def is_empty(box: Box) -> bool:
    return _shows(box.source) and not _shows(box.text)


def has_devanagari(box: Box) -> bool:
    return bool(DEVANAGARI.search(box.text))


def has_odd_length(box: Box) -> bool:
    shorter, longer = sorted(sum(map(len, _words(text))) for text in (box.source, box.text))
    return longer >= MIN_LETTERS_FOR_LENGTH and longer > MAX_LENGTH_RATIO * shorter


def is_untranslated(boxes: Sequence[Box]) -> bool:
    is_copy = all(_words(box.text) == _words(box.source) for box in boxes)
    return is_copy and sum(len(_words(box.source)) for box in boxes) >= MIN_WORDS_FOR_UNTRANSLATED


def has_emoji(emoji: str, text: str) -> bool:
    return _plain_emoji(emoji) in _plain_emoji(text)


def has_name(name: str, text: str) -> bool:
    """In any case, with or without a plural s, and with a postposition joined on: Raviko."""
    stem = regex.escape(_folded(name).removesuffix("s"))
    return bool(regex.search(rf"(?<!\p{{L}}){stem}s?(?:k[aeio]|[ns]e)?(?!\p{{L}})", _folded(text)))


def has_number(number: str, text: str) -> bool:
    """With any separators, as in 7.30 for 7:30, or as a word if it is small."""
    digits = "[.,:/ ]?".join(regex.sub(r"\D", "", regex.sub(r"[.:]00$", "", number)))
    spelled = rf"|\b(?:{NUMBER_WORDS[number]})\b" if number in NUMBER_WORDS else ""
    return bool(regex.search(rf"(?<!\d){digits}(?!\d){spelled}", text.casefold()))


def has_link(link: str, text: str) -> bool:
    return link in text


def has_placeholder(placeholder: str, text: str) -> bool:
    return "".join(placeholder.casefold().split()) in "".join(text.casefold().split())


EMPTY = BoxCheck("empty", "Write a translation here.", is_empty, blocks=True)
BOX_CHECKS = (
    BoxCheck("devanagari", "Write in Roman script, not Devanagari.", has_devanagari, blocks=True),
    BoxCheck("odd-length", "This is much longer or shorter than the English.", has_odd_length),
)
ITEM_CHECKS = {
    "emoji": ItemCheck("lost-emoji", "The emoji {} is missing.", has_emoji),
    "name": ItemCheck("lost-name", "The name {} is missing.", has_name),
    "number": ItemCheck("lost-number", "The number {} is missing.", has_number),
    "link": ItemCheck("lost-link", "The link {} is missing.", has_link),
    "placeholder": ItemCheck("lost-placeholder", "The placeholder {} is missing.", has_placeholder),
}
UNTRANSLATED = Finding("untranslated", "The whole chat is still in English.", False, None)


def run(boxes: Sequence[Box]) -> list[Finding]:
    findings = [found for position, box in enumerate(boxes) for found in _check(box, position)]
    return [*findings, UNTRANSLATED] if is_untranslated(boxes) else findings


def _check(box: Box, position: int) -> Iterator[Finding]:
    if EMPTY.fails(box):  # all else would fail too, and say nothing new
        yield Finding(EMPTY.id, EMPTY.message, EMPTY.blocks, position)
        return
    for check in BOX_CHECKS:
        if check.fails(box):
            yield Finding(check.id, check.message, check.blocks, position)
    for item in box.keep:
        lost = ITEM_CHECKS[item["kind"]]
        if not lost.survives(item["text"], box.text):
            yield Finding(lost.id, lost.message.format(item["text"]), False, position)


def _shows(text: str) -> bool:
    return bool(regex.search(r"[^\s\p{Default_Ignorable_Code_Point}]", text))


def _words(text: str) -> list[str]:
    return WORD.findall(text.casefold())


def _folded(text: str) -> str:
    """Without case or accents, which few keyboards in India offer."""
    return regex.sub(r"\p{Mn}", "", unicodedata.normalize("NFD", text.casefold()))


def _plain_emoji(text: str) -> str:
    """Keyboards differ in variation selectors, and people in noses and in how wide they smile."""
    bare = regex.sub(r"\ufe0f|(?<=[:;]['’]?)-", "", text.casefold()).replace("’", "'")
    return regex.sub(r"([()dp*/3])\1+", r"\1", bare)
