"""Escape people's text for Markdown and LaTeX."""

import re
import unicodedata

# Brackets make a link only before another bracket, so those of an interval stay as they are.
MARKDOWN_SIGNS = re.compile(r"[\\`*_<>|~&$]|\](?=[(\[:])")

GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"
LATEX_SIGNS = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    **{"‘": "{`}", "’": "'", "“": "``", "”": "''", '"': "''", "–": "--", "—": "---"},
    **{"−": "$-$", "×": r"$\times$", "±": r"$\pm$", "≤": r"$\leq$", "≥": r"$\geq$"},
    **{"…": r"\dots{}", "·": r"$\cdot$", "ß": r"\ss{}", "ı": r"\i{}"},
    **{"ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}", "Ł": r"\L{}", "æ": r"\ae{}", "Æ": r"\AE{}"},
}
LATEX_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
        "`'^~=u.\"rHvdc",
        strict=True,
    )
)


def markdown(text: str) -> str:
    return MARKDOWN_SIGNS.sub(r"\\\g<0>", " ".join(text.split()))


def latex(text: str) -> str:
    """ASCII that plain pdflatex can set. A letter that its fonts lack is shown as its code."""
    letters = unicodedata.normalize("NFC", " ".join(text.split()))
    escaped = "".join(map(_latex_letter, letters))
    # At the start of a row, LaTeX would take these for options of the line break before it.
    return f"{{}}{escaped}" if escaped.startswith(("[", "*", "(")) else escaped


def _latex_letter(letter: str) -> str:
    if letter in LATEX_SIGNS:
        return LATEX_SIGNS[letter]
    if letter.isascii() and letter.isprintable():
        return letter
    if letter in GREEK:
        name = unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
        return f"$\\{name.capitalize() if letter.isupper() else name}$"
    base, *marks = list(unicodedata.normalize("NFD", letter))
    if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in LATEX_ACCENTS:
        return f"\\{LATEX_ACCENTS[marks[0]]}{{{base}}}"
    return f"[U+{ord(letter):04X}]"
