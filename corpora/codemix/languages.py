"""The language that is mixed with English, and its script. Names come from CLDR, through Babel."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, cached_property

import regex
from babel import Locale
from babel.core import get_global, parse_locale

from corpora.errors import Refusal

LATIN = "Latn"
MAX_TAG_LENGTH = 20
# ISO 15924 has codes for styles and mixtures of scripts, which Unicode's properties lack.
UNICODE_SCRIPTS = {
    **dict.fromkeys(("Hans", "Hant"), ("Hani",)),
    **dict.fromkeys(("Latf", "Latg"), ("Latn",)),
    **{"Jpan": ("Hani", "Hira", "Kana"), "Kore": ("Hang", "Hani"), "Aran": ("Arab",)},
}
SCRIPT_NAMES = {LATIN: "Roman", "Hans": "simplified Han", "Hant": "traditional Han"}
# Written without spaces between words.
UNSPACED = frozenset(("Hans", "Hant", "Hani", "Jpan", "Thai", "Laoo", "Khmr", "Mymr"))
# Common in Hindi and Urdu in Roman script, and rare elsewhere. Model-written.
HINDI_MARKERS = frozenset(
    """hai hain hoon nahi nahin nhi kya tum tumhe mujhe raha rahi rahe bhi aur karna karo kuch
    liye abhi tha thi haan kal mein yaar""".split()  # noqa: SIM905
)
MIN_MARKERS, MIN_MARKER_SHARE = 2, 0.04
# Among the words that a Hinglish translation adds to its English, about one in four is a marker.
MIN_ADDED_WORDS, MIN_ADDED_MARKER_SHARE = 30, 0.01
WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")


@dataclass(frozen=True)
class Language:
    code: str  # such as "es". It is also the tag of the language's words.
    script: str
    region: str = ""

    @property
    def full_tag(self) -> str:
        """For storing, since a later CLDR may give the language another usual script."""
        return "-".join(filter(None, (self.code, self.script, self.region)))

    @property
    def tag(self) -> str:
        """BCP 47, without the script if it is the usual one."""
        is_usual = self.script == _usual_script(self.code, self.region)
        return "-".join(filter(None, (self.code, self.region))) if is_usual else self.full_tag

    @property
    def is_hinglish(self) -> bool:
        """Only then do the rules, word lists and models for Hindi apply."""
        return (self.code, self.script) == ("hi", LATIN)

    @property
    def is_latin(self) -> bool:
        return UNICODE_SCRIPTS.get(self.script, (self.script,)) == (LATIN,)

    @property
    def is_unspaced(self) -> bool:
        return self.script in UNSPACED

    @property
    def name(self) -> str:
        return str(Locale("en").languages.get(self.code, self.code))

    @property
    def script_name(self) -> str:
        return _script_name(self.script)

    @property
    def usual_script(self) -> "Language":
        """The same language, as it is usually written."""
        return Language(self.code, _usual_script(self.code, self.region) or self.script)

    @property
    def label(self) -> str:
        """Such as "Spanish", or "Hindi in Roman script"."""
        region = f" ({Locale('en').territories[self.region]})" if self.region else ""
        is_plain = self.script == self.usual_script.script and self.code != "hi"
        return f"{self.name}{region}" + ("" if is_plain else f" in {self.script_name} script")

    @property
    def mix(self) -> str:
        """What a translation is in, in a word."""
        return "Hinglish" if self.is_hinglish else f"{self.name}-English"

    @property
    def mix_explained(self) -> str:
        if self.is_hinglish:
            return "Hindi mixed with English in the Latin alphabet"
        apart = "" if self.is_latin else ", with English words left in the Latin alphabet"
        return f"{self.name} in {self.script_name} script mixed with English{apart}"

    @cached_property
    def letters(self) -> regex.Pattern[str]:
        """Matches one letter of the script."""
        return _letters(self.script)

    @property
    def direction(self) -> str:
        """As HTML's `dir` takes it."""
        return _direction(self.script)

    def is_same_as(self, other: "Language") -> bool:
        """Whatever the region."""
        return (self.code, self.script) == (other.code, other.script)

    def reworded(self, text: str) -> str:
        """One of Panch's own texts that speaks of Hinglish or Hindi, for this language."""
        return regex.sub(
            "Hinglish|Hindi", lambda m: self.name if m[0] == "Hindi" else self.mix, text
        )

    def could_have_written(self, texts: Iterable[str]) -> bool:
        """False for texts that are plainly in another language. It knows scripts, and Hindi."""
        words = [word for text in texts for word in WORD.findall(text.casefold())]
        in_latin = sum(bool(_letters(LATIN).match(word)) for word in words)
        if not self.is_latin:
            return 2 * sum(bool(self.letters.search(w)) for w in words) > len(words) - in_latin
        markers = [word for word in words if word in HINDI_MARKERS]
        is_hindi = len(set(markers)) >= MIN_MARKERS and len(markers) > MIN_MARKER_SHARE * len(words)
        return in_latin >= 0.9 * len(words) and is_hindi == (self.code in ("hi", "ur"))


HINGLISH = Language("hi", LATIN)


def cannot_be_hinglish(pairs: Iterable[tuple[str, str]]) -> bool:
    """Given English texts with their translations. A few words in Latin letters prove nothing."""
    added: list[str] = []
    for english, translation in pairs:
        known = set(WORD.findall(english.casefold()))
        added += (word for word in WORD.findall(translation.casefold()) if word not in known)
    in_latin, in_devanagari = (
        sum(bool(_letters(script).match(word)) for word in added) for script in (LATIN, "Deva")
    )
    if 2 * (in_latin + in_devanagari) < len(added):
        return True
    hindi = in_devanagari + sum(word in HINDI_MARKERS for word in added)
    return len(added) >= MIN_ADDED_WORDS and hindi < MIN_ADDED_MARKER_SHARE * len(added)


def parse(text: str) -> Language:
    """From a BCP 47 tag, or from a language's English name."""
    text = text.strip()
    if found := _from_tag(text[: MAX_TAG_LENGTH + 1]) or _by_name().get(text.casefold()):
        if found.code == "en":
            raise Refusal("name the language that is mixed with English, and not English itself")
        return found
    close = get_close_matches(text[:60].casefold(), _by_name(), n=1, cutoff=0.8)
    meant = f"; {(one := _by_name()[close[0]]).label} is {one.tag}" if close else ""
    raise Refusal(
        f"{text[:60]!r} is not a known language{meant}. Give a BCP 47 tag, such as es for "
        "Spanish or ta-Latn for Tamil in Roman script"
    )


@cache
def stored(full_tag: str) -> Language:
    """Work from before there was a choice stores no tag, and is Hinglish."""
    return Language(*full_tag.split("-")) if full_tag else HINGLISH


def offered() -> list[Language]:
    """The languages with two-letter codes, each in its usual script and in Roman script."""
    codes = map(str, Locale("en").languages)
    usual = filter(None, (_from_tag(code) for code in codes if len(code) == 2))
    every = {one for own in usual for one in (own, Language(own.code, LATIN)) if own.code != "en"}
    return sorted(every, key=lambda one: (one != HINGLISH, one.label))


@cache
def _by_name() -> dict[str, Language]:
    named = ((name, _from_tag(code)) for code, name in Locale("en").languages.items())
    found = {name.casefold(): one for name, one in named if one}
    return found | {one.label.casefold(): one for one in offered()} | {"hinglish": HINGLISH}


def _from_tag(text: str) -> Language | None:
    try:
        code, region, script, variant, *modifier = parse_locale(text.replace("-", "_"))
        # An old or a three-letter code: iw is he, and spa is es.
        code, own_region, own_script, *_ = parse_locale(
            get_global("language_aliases").get(code, code)
        )
    except ValueError:
        return None
    region = region or own_region or ""
    if variant or modifier or "." in text or code == "und" or not _usual_script(code, region):
        return None
    script = script or own_script or _usual_script(code, region)
    is_known = _direction(script) and (not region or region in Locale("en").territories)
    return Language(code, script, region) if is_known else None


def _usual_script(code: str, region: str) -> str:
    likely = get_global("likely_subtags")
    found = likely.get(f"{code}_{region}") or likely.get(code)
    return str(found).split("_")[1] if found else ""


def _script_name(script: str) -> str:
    return SCRIPT_NAMES.get(script) or str(Locale("en").scripts.get(script, script))


@cache
def _letters(script: str) -> regex.Pattern[str]:
    scripts = "".join(rf"\p{{Script={one}}}" for one in UNICODE_SCRIPTS.get(script, (script,)))
    return regex.compile(rf"(?=\p{{L}})[{scripts}]")


@cache
def _direction(script: str) -> str:
    """That of the script's first letter, since Babel has it only by locale. Empty if unknown."""
    try:
        letters = _letters(script)
    except regex.error:
        return ""
    first = next(filter(letters.match, map(chr, range(0x20000))), None)
    if first is None or script.startswith("Z"):  # the codes for no script in particular
        return ""
    return "rtl" if unicodedata.bidirectional(first) in ("R", "AL") else "ltr"
