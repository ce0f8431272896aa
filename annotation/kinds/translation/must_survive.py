"""What must survive translation: names, numbers, emoji, links and placeholders."""

from collections.abc import Collection, Iterator

import regex

PICTURE = r"\p{Extended_Pictographic}[\ufe0f\p{Emoji_Modifier}\U000e0020-\U000e007f]*"
EMOJI = rf"\p{{Regional_Indicator}}{{2}}|[0-9#*]\ufe0f?\u20e3|{PICTURE}(?:\u200d{PICTURE})*"
EMOTICON = (
    r"[:;]['’]?-?(?:\)+|\(+|(?:D+|[Pp]+|[Oo]|\*+|/+|\|)(?!\w))|(?<!\S)=[)(D](?!\w)"
    r"|</?3+(?!\d)|\b[xX]D+\b|\^_*\^|-_+-"
)
# Earlier branches win, so the digits and colons of a link are not numbers and emoticons.
ITEM = regex.compile(
    r"(?P<link>(?i:\bhttps?://|\bwww\.)[^\s<>]*[\w/=#]|\b[\w.+-]{1,64}+@[\w-]+(?:\.[\w-]+)+)"
    r"|(?P<placeholder>< ?[A-Za-z][\w:-]*(?: [\w-]+)? ?>)"
    r"|(?P<name>#Person\d+#)"
    rf"|(?P<emoji>(?![©®™])(?:{EMOJI})|{EMOTICON})"
    # Digits inside a word, as in gr8 and 2moro, are spelling. Those before a unit are a number.
    r"|(?<![\p{L}\d])(?P<number>[0-9]++(?:[.,:/][0-9]++)*+)"
    r"(?=(?i:[ap]m|st|nd|rd|th|k|[kcm]?m|k?g|[mg]b|ml|h|hrs?|mins?|s|x)?(?!\p{L}))"
    r"|(?P<word>\p{Lu}[\p{L}\p{M}]*+(?!\d))|\p{L}[\p{L}\p{M}\d]*"
)
# Capitalised by habit or by grammar, and often translated.
NOT_NAMES = frozenset(
    """
    monday tuesday wednesday thursday friday saturday sunday mon tue tues wed thu thurs fri sat sun
    mondays tuesdays wednesdays thursdays fridays saturdays sundays
    january february march april may june july august september october november december
    jan feb mar apr jun jul aug sep sept oct nov dec christmas xmas easter new year years eve day
    birthday happy merry god gosh lord jesus christ hell english hindi internet uni
    mom mommy mum mummy mother dad daddy father grandma granny grandpa aunt auntie uncle son sis bro
    honey darling dear baby babe hun sweetie love man dude guys boss sir madam ma miss mr mrs ms
    dr prof doctor professor teacher student customer client
    im ive ill id you your he she it its we they me my our his her the this that there these an
    and but or so if in on at to for of is are was do did don can will have not just let
    what when where who why how yes yeah no ok okay oh hi hey hello bye thanks thank please sorry
    good great well sure see lol haha hahaha omg btw idk xd xx xxx
    """.split()  # noqa: SIM905
)
NAMES_TOO = frozenset({"april", "don", "eve", "jan", "june", "may", "will"})
AFTER_A_WORD = regex.compile(r"(?<=\b(?:\p{Ll}[\p{L}'’]*|I|Hi|Hey|Hello|Thanks),? +)")
BEFORE_A_PRONOUN = regex.compile(r" (?:I|you|u|he|she|it|we|they|do|be)\b")


def must_survive(text: str, speakers: Collection[str]) -> list[dict[str, str]]:
    """The items of one turn or summary in their order, each once."""
    return [{"kind": kind, "text": item} for kind, item in dict.fromkeys(_items(text, speakers))]


def _items(text: str, speakers: Collection[str]) -> Iterator[tuple[str, str]]:
    for found in ITEM.finditer(text):
        if found.lastgroup == "word":
            if _is_name(found, speakers):
                yield "name", found[0]
        elif found.lastgroup:
            yield found.lastgroup, found[0]


def _is_name(found: regex.Match[str], speakers: Collection[str]) -> bool:
    word, text = found[0], found.string
    if len(word) < 2:
        return False
    is_common = word.casefold() in NOT_NAMES
    if word in speakers or (not is_common and any(word in name.split() for name in speakers)):
        # Will and May are names only where they open no question, and Mom is a role.
        return not is_common or (
            word.casefold() in NAMES_TOO and not BEFORE_A_PRONOUN.match(text, found.end())
        )
    # A capital proves nothing at the start of a sentence, or in shouting.
    return not is_common and not word.isupper() and bool(AFTER_A_WORD.match(text, found.start()))
