"""Each mixed sentence's matrix language, by the three rules that GupShup takes from Dhar (2018)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Literal

import regex

from corpora.codemix.languages import HINGLISH, Language
from corpora.codemix.measures import languages
from corpora.codemix.tags import Token

Rule = Literal["majority", "verb", "bigram", "none"]
Kind = Literal["insertion", "alternation"]
RULES: tuple[Rule, ...] = ("majority", "verb", "bigram", "none")
ALTERNATION_RUN = 3
HINGLISH_ENDS, ANY_END = regex.compile("[.!?…।॥]"), regex.compile(r"[\p{Sentence_Terminal}…]")
TITLES = frozenset(("mr", "mrs", "ms", "dr", "prof", "st", "vs"))
_VERBS = {
    "hona": "hai hain hei h hu hun hoon ho tha thi the thay hoga hogi honge hona hone hota hoti "
    "hote hua hui hue huwa hogaya hogayi",
    "karna": "kar kr karo kro kare karen karein karna krna karne karni karta karti karte karke "
    "karu karun karoon karunga karungi karega karegi karenge karoge karogi kiya kiye kardo",
    "rehna": "raha rahi rahe rha rhi rhe raho reh rehna rehne rehta rehti rehte rahega rahegi",
    "jaana": "ja jaa jao jaao jana jaana jane jaane jata jaata jati jaati jate jaate jaye jaaye "
    "jayega jayegi jayenge jaunga jaungi jaoge gaya gayi gaye gya gyi gye gai",
    "dena": "de do dena dene deta deti dete diya diye di dega degi denge dunga dungi doge dedo",
    "lena": "le lo lena lene leta leti lete liya li lega legi lenge lunga lungi loge lelo",
    "aana": "aa aao aana aane aata aati aate aaya aayi aaye aayega aayegi aayenge aaunga aaungi "
    "aaoge aaja",
    "sakna": "sakta sakti sakte saka saki sake sakega sakegi sakenge skta skti skte",
    "chahiye": "chahiye chaiye chahie chahta chahti chahte",
}
HINDI_VERBS = frozenset(" ".join(_VERBS.values()).split())


@dataclass(frozen=True)
class MixedSentence:
    start: int
    end: int
    matrix: str  # the language's code, or "en"
    rule: Rule  # the first rule that makes it the former; with `none`, it is English
    kind: Kind


def rules_for(language: Language) -> tuple[Rule, ...]:
    """The rule about verbs needs a list of them, which there is only for Hinglish."""
    return tuple(rule for rule in RULES if rule != "verb" or language.is_hinglish)


def mixed_sentences(
    text: str, tokens: Sequence[Token], language: Language = HINGLISH
) -> list[MixedSentence]:
    found = []
    for sentence in _sentences(text, tokens, HINGLISH_ENDS if language.is_hinglish else ANY_END):
        stream = languages(sentence)
        if len(set(stream)) < 2:
            continue
        rule = _rule(sentence, stream, language)
        matrix = "en" if rule == "none" else language.code
        longest = max(len(list(run)) for tag, run in groupby(stream) if tag != matrix)
        kind: Kind = "alternation" if longest >= ALTERNATION_RUN else "insertion"
        found.append(MixedSentence(sentence[0].start, sentence[-1].end, matrix, rule, kind))
    return found


def _rule(sentence: Sequence[Token], stream: Sequence[str], language: Language) -> Rule:
    own = language.code
    if stream.count(own) > stream.count("en"):
        return "majority"
    words = (token.text.casefold() for token in sentence if token.language == own)
    if "verb" in rules_for(language) and not HINDI_VERBS.isdisjoint(words):
        return "verb"
    return "bigram" if (own, own) in pairwise(stream) else "none"


def _sentences(
    text: str, tokens: Sequence[Token], end: regex.Pattern[str]
) -> Iterator[Sequence[Token]]:
    first = 0
    for at, (token, following) in enumerate(pairwise(tokens)):
        ends = bool(end.match(token.text)) and not token.entity
        if token.text == "." and at and tokens[at - 1].text.casefold() in TITLES:
            ends = False
        if ends or "\n" in text[token.end : following.start]:
            yield tokens[first : at + 1]
            first = at + 1
    yield tokens[first:]
