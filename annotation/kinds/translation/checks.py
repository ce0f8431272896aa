"""Checks on a translation. Each has a stable id, a message and one predicate."""

import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import regex

from corpora.codemix.languages import HINGLISH, Language

DEVANAGARI = regex.compile(r"[\p{Devanagari}\u0964\u0965]")  # the dandas belong to no one script
WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
# Below these sizes, a turn can rightly double or halve, and a chat can rightly stay English.
MIN_LETTERS_FOR_LENGTH = 30
MAX_LENGTH_RATIO = 3
MIN_WORDS_FOR_UNTRANSLATED = 8
# A Chinese, Japanese or Korean character says about as much as three letters.
WIDE, LETTERS_PER_WIDE = regex.compile(r"\p{East_Asian_Width=Wide}"), 3
# One letter alone may be a symbol, or the face of an emoticon.
NOT_LATIN_WORD = regex.compile(r"(?V1)[\p{L}--[\p{Latin}\p{Common}]][[\p{L}\p{M}]--\p{Latin}]+")
# In English, and in Hinglish.
NUMBER_WORDS = {
    "1": ("one|first", "ek|pehl[aei]|pahl[aei]"),
    "2": ("two|second", "do|dono|d(?:u|oo)sr[aei]"),
    "3": ("three|third", "teen|tin|teeno|t(?:i|ee)sr[aei]"),
    "4": ("four", "chaa?r|chauth[aei]"),
    "5": ("five", "paa?nch"),
    "6": ("six", "chh?[ae]h?"),
    "7": ("seven", "saa?t"),
    "8": ("eight", "aa?th"),
    "9": ("nine", "nau"),
    "10": ("ten", "d[au]s"),
}


@dataclass(frozen=True)
class Box:
    """One turn, or the summary."""

    source: str
    text: str
    keep: Sequence[Mapping[str, str]] = ()
    language: Language = HINGLISH


@dataclass(frozen=True)
class Finding:
    check: str
    message: str
    blocks: bool
    position: int | None  # the box's index, or None for the whole chat


@dataclass(frozen=True)
class BoxCheck:
    id: str
    message: str  # {script} is the name of the language's script
    fails: Callable[[Box], bool]
    blocks: bool = False


@dataclass(frozen=True)
class ItemCheck:
    id: str
    message: str  # with {} for the item
    survives: Callable[[str, Box], bool]  # given the item


def is_empty(box: Box) -> bool:
    return _shows(box.source) and not _shows(box.text)


def has_devanagari(box: Box) -> bool:
    return box.language.is_hinglish and bool(DEVANAGARI.search(box.text))


def has_other_script(box: Box) -> bool:
    """A word that is neither in Latin letters nor in the language's, and not in the source."""
    own = box.language
    words = (word for word in NOT_LATIN_WORD.findall(box.text) if word not in box.source)
    return not own.is_hinglish and any(own.is_latin or not own.letters.match(w) for w in words)


def has_odd_length(box: Box) -> bool:
    shorter, longer = sorted(map(_length, (box.source, box.text)))
    return longer >= MIN_LETTERS_FOR_LENGTH and longer > MAX_LENGTH_RATIO * shorter


def is_untranslated(boxes: Sequence[Box]) -> bool:
    is_copy = all(_words(box.text) == _words(box.source) for box in boxes)
    return is_copy and sum(len(_words(box.source)) for box in boxes) >= MIN_WORDS_FOR_UNTRANSLATED


def lacks_its_script(boxes: Sequence[Box]) -> bool:
    language, text = boxes[0].language, " ".join(box.text for box in boxes)
    is_long = len(_words(text)) >= MIN_WORDS_FOR_UNTRANSLATED
    return is_long and not language.is_latin and not language.letters.search(text)


def has_emoji(emoji: str, box: Box) -> bool:
    return _plain_emoji(emoji) in _plain_emoji(box.text)


def has_name(name: str, box: Box) -> bool:
    """In any case, with or without a plural s, and with an ending joined on: Raviko."""
    own = box.language
    if not own.is_latin and own.letters.search(box.text):
        return True  # any word may be the name, written in that script
    stem = regex.escape(_folded(name).removesuffix("s"))
    ending = "s?(?:k[aeio]|[ns]e)?" if own.is_hinglish else r"\p{L}{0,4}"
    return bool(regex.search(rf"(?<!\p{{L}}){stem}{ending}(?!\p{{L}})", _folded(box.text)))


def has_number(number: str, box: Box) -> bool:
    """In any script's digits, with any separators, as in 7.30 for 7:30, or as a word if small."""
    digits = "[.,:/ ٫٬]?".join(regex.sub(r"\D", "", regex.sub(r"[.:]00$", "", number)))
    words = NUMBER_WORDS.get(number, ())[: 1 + box.language.is_hinglish]
    spelled = "".join(rf"|\b(?:{one})\b" for one in words)
    text = regex.sub(r"\d", lambda one: str(unicodedata.decimal(one[0], 0)), box.text.casefold())
    return bool(regex.search(rf"(?<!\d){digits}(?!\d){spelled}", text))


def has_link(link: str, box: Box) -> bool:
    return link in box.text


def has_placeholder(placeholder: str, box: Box) -> bool:
    return "".join(placeholder.casefold().split()) in "".join(box.text.casefold().split())


EMPTY = BoxCheck("empty", "Write a translation here.", is_empty, blocks=True)
BOX_CHECKS = (
    BoxCheck("devanagari", "Write in Roman script, not Devanagari.", has_devanagari, blocks=True),
    BoxCheck("script", "Write in {script} script, not another.", has_other_script, blocks=True),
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
    if is_untranslated(boxes):
        findings.append(UNTRANSLATED)
    elif boxes and lacks_its_script(boxes):
        script = boxes[0].language.script_name
        message = f"Nothing is in {script} script. Every word in Roman script counts as English."
        findings.append(Finding("romanised", message, False, None))
    return findings


def _check(box: Box, position: int) -> Iterator[Finding]:
    if EMPTY.fails(box):  # all else would fail too, and say nothing new
        yield Finding(EMPTY.id, EMPTY.message, EMPTY.blocks, position)
        return
    for check in BOX_CHECKS:
        if check.fails(box):
            message = check.message.format(script=box.language.script_name)
            yield Finding(check.id, message, check.blocks, position)
    for item in box.keep:
        lost = ITEM_CHECKS[item["kind"]]
        if not lost.survives(item["text"], box):
            yield Finding(lost.id, lost.message.format(item["text"]), False, position)


def _shows(text: str) -> bool:
    return bool(regex.search(r"[^\s\p{Default_Ignorable_Code_Point}]", text))


def _words(text: str) -> list[str]:
    return WORD.findall(text.casefold())


def _length(text: str) -> int:
    letters = "".join(_words(text))
    return len(letters) + (LETTERS_PER_WIDE - 1) * len(WIDE.findall(letters))


def _folded(text: str) -> str:
    """Without case or accents, which many keyboards lack."""
    return regex.sub(r"\p{Mn}", "", unicodedata.normalize("NFD", text.casefold()))


def _plain_emoji(text: str) -> str:
    """Keyboards differ in variation selectors, and people in noses and in how wide they smile."""
    bare = regex.sub(r"\ufe0f|(?<=[:;]['’]?)-", "", text.casefold()).replace("’", "'")
    return regex.sub(r"([()dp*/3])\1+", r"\1", bare)
