"""Each mixed sentence's matrix language, by the three rules that GupShup takes from Dhar (2018)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Literal

from corpora.codemix.measures import languages
from corpora.codemix.tags import Token

Rule = Literal["majority", "verb", "bigram", "none"]
Kind = Literal["insertion", "alternation"]
RULES: tuple[Rule, ...] = ("majority", "verb", "bigram", "none")
ALTERNATION_RUN = 3
SENTENCE_ENDS = frozenset(".!?…।॥")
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
    matrix: Literal["hi", "en"]
    rule: Rule  # the first rule that makes the matrix Hindi; with `none`, it is English
    kind: Kind


def mixed_sentences(text: str, tokens: Sequence[Token]) -> list[MixedSentence]:
    found = []
    for sentence in _sentences(text, tokens):
        stream = languages(sentence)
        if len(set(stream)) < 2:
            continue
        rule = _rule(sentence, stream)
        matrix: Literal["hi", "en"] = "en" if rule == "none" else "hi"
        longest = max(len(list(run)) for language, run in groupby(stream) if language != matrix)
        kind: Kind = "alternation" if longest >= ALTERNATION_RUN else "insertion"
        found.append(MixedSentence(sentence[0].start, sentence[-1].end, matrix, rule, kind))
    return found


def _rule(sentence: Sequence[Token], stream: Sequence[str]) -> Rule:
    if stream.count("hi") > stream.count("en"):
        return "majority"
    if any(token.language == "hi" and token.text.casefold() in HINDI_VERBS for token in sentence):
        return "verb"
    return "bigram" if ("hi", "hi") in pairwise(stream) else "none"


def _sentences(text: str, tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    first = 0
    for at, (token, following) in enumerate(pairwise(tokens)):
        ends = token.text[:1] in SENTENCE_ENDS and not token.entity
        if token.text == "." and at and tokens[at - 1].text.casefold() in TITLES:
            ends = False
        if ends or "\n" in text[token.end : following.start]:
            yield tokens[first : at + 1]
            first = at + 1
    yield tokens[first:]
