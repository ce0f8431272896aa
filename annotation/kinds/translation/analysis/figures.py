"""What the statistics page says about each statistic, and which counts it charts."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from annotation.reports.cells import Coefficient
from annotation.reports.charts import Bar, Chart
from annotation.stats.intervals import Estimate
from corpora.codemix.languages import Language
from corpora.codemix.sums import LONGEST_CHARTED, class_of

INTERVALS = (
    "Brackets hold 95% intervals, bootstrapped over chats with the translators and the language "
    "tags held fixed."
)
Described = Mapping[str, Any]  # what `corpora.codemix.report.describe` gives, and `intervals`

UNITS = {"turns": "turn", "summaries": "summary"}  # the two parts that are measured apart
NATIVE = "native"  # the class that colours the language that is mixed with English
RULES = {  # {} is that language's name
    "majority": "most words are {}",
    "verb": "it has a {} verb",
    "bigram": "two {} words are adjacent",
    "none": "no rule for {} holds",
}
ENTITY_TYPES = {"PER": "Person", "ORG": "Organisation", "LOC": "Place", "MISC": "Other name"}

# Key, name, decimal places, meaning. {unit} is "turn" or "summary".
MEASURES = (
    ("cmi", "CMI", 2, "The share of words outside a {unit}’s main language, 0 to 50, averaged."),
    ("cmi_mixed", "CMI where mixed", 2, "The same, over only those that hold both languages."),
    ("c_avg", "C_avg", 2, "The mean C_u, which counts a {unit}’s switches as well as its words."),
    ("c_c", "C_c", 2, "The sum of the next three terms. It is not a percentage, and can pass 100."),
    ("within_turns", "C_c: within", 2, "Mixing inside each {unit}, which is C_avg."),
    ("between_turns", "C_c: between", 2, "50 × how often the main language changes between turns."),
    ("mixed_share", "C_c: mixed share", 2, "5/6 of the percentage that hold both languages."),
    ("c_c_native", "C_c, native", 2, "C_c with English always the embedded language."),
    ("i_index", "I-index", 3, "The chance that the next word of a chat is in the other language."),
    ("i_index_within_utterances", "I-index, within", 3, "The same, inside each {unit} only."),
    (
        "i_index_dialogue_mean",
        "I-index, GupShup’s",
        3,
        "Averaged over each chat, then over chats.",
    ),
    ("m_index", "M-index", 3, "0 if one language is used, and 1 if both are used equally."),
    ("language_entropy", "Language entropy", 3, "Bits in a word’s language: 1 at an even mix."),
    ("span_entropy", "Span entropy", 3, "Bits in the length of a run of one language."),
    ("burstiness", "Burstiness", 3, "−1 if switches come at even steps, and near 1 if in bursts."),
    ("memory", "Memory", 3, "The correlation of a run’s length with the next one’s."),
)


class Measure(NamedTuple):
    name: str
    value: Coefficient
    meaning: str


def tag_names(language: Language) -> dict[str, str]:
    return {language.code: language.name, "en": "English", "other": "Neither"}


def colour(tag: str) -> str:
    return tag if tag in ("en", "other") else NATIVE


def estimate(described: Described, key: str, value: float | None) -> Estimate:
    """A report straight from `describe` has no intervals."""
    return Estimate(value, *described.get("intervals", {}).get(key, ()))


def measures(described: Described, part: str) -> dict[str, Measure]:
    values = {**described, **described["c_c_terms"]}
    return {
        key: Measure(
            name,
            Coefficient(estimate(described, key, values[key]), places),
            meaning.format(unit=UNITS[part]),
        )
        for key, name, places, meaning in MEASURES
    }


def charts(described: Described, part: str, language: Language) -> dict[str, Chart]:
    """`part` is "turns" or "summaries"."""
    every = _mixing(described, part, language) + _sentences(described["mixed_sentences"], language)
    if part == "turns":
        every += _sizes(described)
    entities = described["entity_types"]
    every.append(
        Chart(
            *("entities", "Named entities", "Names in the translation. They count as no language."),
            *("Type", "Mentions"),
            [Bar(label, entities.get(key, 0), key=key) for key, label in ENTITY_TYPES.items()],
        )
    )
    return {chart.name: _with_intervals(chart, described) for chart in every}


def _with_intervals(chart: Chart, described: Described) -> Chart:
    """A chart's name and a bar's key make the name of a count in `corpora.codemix.sums`."""
    if not (total := chart.total):
        return chart
    bars = [
        replace(bar, share=estimate(described, f"{chart.name}:{bar.key}", bar.count / total))
        for bar in chart.bars
    ]
    return replace(chart, bars=bars, note=INTERVALS)


def _mixing(described: Described, part: str, language: Language) -> list[Chart]:
    classes, unit, own = described["turn_classes"], part.capitalize(), class_of(language)
    return [
        Chart(
            *("classes", f"{unit} by language", "Language-free ones hold only names and signs."),
            *("Class", unit),
            [
                Bar(f"{language.name} only", classes[own], NATIVE, key=own),
                Bar("English only", classes["english"], "en", key="english"),
                Bar("Mixed", classes["mixed"], key="mixed"),
                Bar("Language-free", classes["none"], "other", key="none"),
            ],
        ),
        Chart(
            *("tokens", "Tokens by language", "Names, numbers, emoji and signs are in neither."),
            *("Language", "Tokens"),
            [
                Bar(label, described["tokens"][key], colour(key), key=key)
                for key, label in tag_names(language).items()
            ],
        ),
        Chart(
            *("c_u", f"C_u of {part}", "How mixed each is, by words and switches; 0 is unmixed."),
            *("C_u", unit),
            [
                Bar(f"{low} to under {step['high']}", step["count"], axis_label=low, key=low)
                for step in described["c_u_histogram"]
                for low in [str(step["low"])]
            ],
            as_columns=True,
        ),
    ]


def _sentences(sentences: Described, language: Language) -> list[Chart]:
    rules, kinds = sentences["rules"], sentences["by_matrix"]
    name, code = language.name, language.code
    # Not in the report's order, which PostgreSQL does not keep.
    ran = [rule for rule in RULES if rule in rules and rule != "none"]
    meaning = f"A mixed sentence is {name} by the first rule to hold: {', '.join(ran)}."
    if "verb" not in ran:
        meaning += " The rule about verbs knows only Hindi in Roman script, and did not run."
    return [
        Chart(
            *("matrix", "Matrix language", meaning),
            *("Rule", "Mixed sentences"),
            [
                *(Bar(f"{name}: {rule}", rules[rule], NATIVE, key=rule) for rule in ran),
                Bar("English: no rule", rules["none"], "en", key="none"),
            ],
        ),
        Chart(
            "insertions",
            "Insertions and alternations",
            "An alternation has 3 or more words in a row outside the matrix language.",
            *("Kind", "Mixed sentences"),
            [
                Bar(
                    f"Insertion in {name}",
                    kinds[code]["insertions"],
                    NATIVE,
                    key=f"{code} insertion",
                ),
                Bar("Insertion in English", kinds["en"]["insertions"], "en", key="en insertion"),
                # By the rule about bigrams, none of these is English.
                Bar("Alternation", sentences["alternations"], key="alternation"),
            ],
        ),
    ]


def _sizes(described: Described) -> list[Chart]:
    sizes = []
    for name in ("turns", "speakers"):
        spread = described[f"{name}_per_conversation"]
        counts = {step["value"]: step["count"] for step in spread["histogram"]}
        values = range(min([1, *counts]), min(max([1, *counts]), LONGEST_CHARTED) + 1)
        bars = [Bar(str(value), counts.get(value, 0), key=str(value)) for value in values]
        if longer := sum(count for value, count in counts.items() if value > LONGEST_CHARTED):
            bars.append(Bar(f"{LONGEST_CHARTED + 1}+", longer, key=str(LONGEST_CHARTED + 1)))
        meaning = f"The mean is {spread['mean'] or 0:.2f}."
        title = f"{name.capitalize()} per chat"
        sizes.append(Chart(name, title, meaning, name.capitalize(), "Chats", bars, True))
    return sizes
