"""How mixed the translations are, in sentences that need no knowledge of the measures."""

from annotation.kinds.translation.analysis.figures import UNITS, Described, tag_names
from annotation.reports.prose import joined, listed
from corpora.codemix.languages import Language
from corpora.codemix.sums import class_of


def opening(described: Described, part: str, language: Language) -> str:
    """`part` is "turns" or "summaries". Empty if there are none."""
    if not (size := described["utterances"]):
        return ""
    classes, tokens = described["turn_classes"], described["tokens"]
    name = language.name
    if not (words := tokens[language.code] + tokens["en"]):
        return f"No word of these {part} is tagged as {name} or English."
    states = {
        "mixed": (f"mixes {name} and English", f"mix {name} and English"),
        class_of(language): (f"is in {name} only", f"are in {name} only"),
        "english": ("is in English only", "are in English only"),
        "none": ("holds only names and signs", "hold only names and signs"),
    }
    if size == 1:
        [state] = (one for key, (one, _) in states.items() if classes[key])
        first = f"The one {UNITS[part]} {state}."
    else:
        shares = [
            f"{_percent(classes[key], size)} {many}"
            for key, (_, many) in states.items()
            if classes[key] or key == "mixed"
        ]
        first = f"Of the {size:,} {part}, {listed(shares)}."
    main = max((language.code, "en"), key=tokens.__getitem__)
    return joined(
        first,
        f"Leaving names and signs aside, {_percent(tokens[main], words)} of the words are "
        f"{tag_names(language)[main]}.",
        _switching(described["i_index_within_utterances"], UNITS[part]),
    )


def _switching(chance: float | None, unit: str) -> str:
    if not chance:
        return ""
    step = round(1 / chance)
    how_often = "at nearly every word" if step == 1 else f"about once in {step:,} words"
    return f"Inside a {unit}, the language changes {how_often}."


def _percent(count: int, total: int) -> str:
    """Never rounded to none or to all."""
    shown = f"{count / total:.0%}"
    if not count:
        return "none"
    return {"0%": "under 1%", "100%": "over 99%"}.get(shown, shown) if count < total else "all"
