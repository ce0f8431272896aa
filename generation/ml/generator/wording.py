"""What the guards know of English: which words say the same, and which add nothing."""

import re
from collections.abc import Iterator
from itertools import combinations

import simplemma


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# As lemmas.
FUNCTION_WORDS = _words("a an the of in on at to for from by with over and as be have it its s say")
NUMBERS = _words(
    """
    two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety dozen hundred
    thousand million billion trillion
    """
)
# The pieces that inflect a word which has no token of its own, as in "veto" + "es".
ENDINGS = _words("s es d ed ing")
# Those that no ending explains.
PEOPLES = dict(
    pair.split(":")
    for pair in _words(
        """
        Afghan:Afghanistan Belgian:Belgium Cuban:Cuba Cypriot:Cyprus Danish:Denmark
        Dutch:Netherlands Filipino:Philippines Finnish:Finland French:France Greek:Greece
        Irish:Ireland Lebanese:Lebanon Norwegian:Norway Peruvian:Peru Polish:Poland
        Portuguese:Portugal Scottish:Scotland Spanish:Spain Swedish:Sweden Swiss:Switzerland
        Thai:Thailand Welsh:Wales
        """
    )
)
# RoBERTa spells a curly quote with two tokens, and then knows no "'s" or "'t".
STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")


def lemma(word: str) -> str:
    """In lower case: "Denied" and "denies" both give "deny"."""
    return simplemma.lemmatize(word.lower(), lang="en").lower()


def other_names(source: str) -> Iterator[str]:
    """What a headline may call the source's names: "UN" for "United Nations" or "U.N."."""
    for name in re.findall(r"[A-Z][\w.]*(?: (?:of )?[A-Z][\w.]*)*", source):
        initials = re.findall(r"\b[A-Z]", name.removeprefix("The "))
        for start, end in combinations(range(len(initials) + 1), 2):
            if 2 <= end - start <= 4:
                yield "".join(initials[start:end])


def place(word: str) -> str:
    """A key that a country and its people share: "China" and "Chinese" both give "Chin"."""
    word = PEOPLES.get(word, word)
    return re.sub(r"(?<=\w{4})(ese|ians?|e?ans?|ish|is?|[ie]?a|e?y|[eo]|ain)$", "", word)
