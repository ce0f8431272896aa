"""Reading and writing the definitions of questions."""

import json
import re

import pytest

from annotation.questions import definition_files, definitions, presets
from annotation.questions.definitions import Definitions
from annotation.questions.setting_values import BadDefinition
from annotation.questions.types import Choice, Comment, Preference, Scale, Several, Spans, YesNo
from corpora.errors import Refusal
from corpora.materials import Material
from tests.support.questions import EVERY_TYPE, FILE

READ = (
    YesNo("faithful", "Faithful", "Does the source support all of it?"),
    Scale("brevity", "Brevity", "How concise is it?", 1, 1, 7, ((1, "Wordy"), (7, "Tight"))),
    Choice("tone", "Tone", "What is its tone?", options=("neutral", "promotional")),
    Spans("errors", "Errors", "Mark what is wrong.", labels=("invented", "distorted")),
    Comment("why", "Why", "Anything else?", required=False),
)


def read(text, name="q.yaml"):
    return definition_files.read(name, text if isinstance(text, bytes) else text.encode())


def one(settings):
    return read(f"- {{key: q, text: Well, {settings}}}").questions[0]


@pytest.mark.parametrize(
    "saved",
    [
        FILE,
        FILE.encode("utf-8-sig"),
        FILE.replace("\n", "\r\n").encode("utf-16"),
        FILE.replace("\n", "\r"),
        f"```yaml\n{FILE}```\n".replace(" ", "\N{NO-BREAK SPACE}"),
        FILE.removeprefix("questions:\n"),
        f"# Our study\n---\n{FILE}\n---\n",
        FILE.replace("key:", "Key:").replace("yes-no", "Yes/No").replace("false", "no"),
        json.dumps(definitions.written(Definitions(READ)), indent="\t"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(saved):
    assert read(saved) == Definitions(READ, hides_source=False)


def test_other_scripts_and_emoji_survive():
    asked = [{"key": "saaf", "type": "yes-no", "text": "क्या यह साफ़ है? 👩‍🔬"}]
    for saved in (json.dumps(asked), json.dumps(asked, ensure_ascii=False).encode("utf-16")):
        assert read(saved, "q.json").questions[0].wording == asked[0]["text"]
    windows = "- {key: q, type: yes-no, text: Is it naïve}".encode("cp1252")
    assert read(windows).questions[0].wording == "Is it naïve"


@pytest.mark.parametrize(
    ("typed", "options"),
    [
        ("[yes, no, maybe]", ("yes", "no", "maybe")),
        ("[1, 2, 1.10, 010]", ("1", "2", "1.10", "010")),
        ("[On, 2024-01-01, 12:30]", ("On", "2024-01-01", "12:30")),
    ],
)
def test_options_stay_as_they_were_typed(typed, options):
    assert one(f"type: choice, options: {typed}").options == options


def test_options_that_json_gives_as_numbers_are_text():
    given = [{"key": "q", "type": "choice", "text": "Well?", "options": [0, 2, True]}]
    assert definitions.read(given).questions[0].options == ("0", "2", "true")


@pytest.mark.parametrize(
    ("settings", "points", "names"),
    [
        ("labels: [Bad, Fair, Good]", (1, 3), {1: "Bad", 2: "Fair", 3: "Good"}),
        ("from: 0, to: 10, labels: [Bad, Good]", (0, 10), {0: "Bad", 10: "Good"}),
        ("from: -1, to: 1, labels: [Bad, '', Good]", (-1, 1), {-1: "Bad", 1: "Good"}),
        ("labels: [5: Good, 1: Bad]", (1, 5), {1: "Bad", 5: "Good"}),
        ("from: 0, to: 100", (0, 100), {}),
    ],
)
def test_a_scale_names_its_points_by_number_or_in_order(settings, points, names):
    scale = one(f"type: scale, {settings}")
    assert ((scale.lowest, scale.highest), scale.names) == (points, tuple(names.items()))


@pytest.mark.parametrize(("highest", "tolerance"), [(2, 0), (4, 0), (5, 1), (7, 1), (100, 20)])
def test_the_default_tolerance_is_a_fifth_of_the_points(highest, tolerance):
    assert one(f"type: scale, to: {highest}").tolerance == tolerance


def test_the_further_settings_are_read():
    assert one("type: choice, options: [a, b], multiple: true, better: lower") == Several(
        "q", "Q", "Well", options=("a", "b"), better="lower"
    )
    assert one("type: yes-no, better: no, label: Rude") == YesNo(
        "q", "Rude", "Well", better="lower"
    )
    assert one("type: preference, required: true") == Preference("q", "Q", "Well")
    assert read(f"hide_source: yes\n{FILE}").hides_source


def test_questions_can_share_settings_through_an_anchor():
    first, second = read(
        "- &likert {key: main_idea, type: scale, text: One, to: 7}\n"
        "- {<<: *likert, key: flow, text: Two}"
    ).questions
    assert (first.label, second.label, second.highest) == ("Main idea", "Flow", 7)


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(28))
MANY = [{"key": f"q{n}", "type": "yes-no", "text": "Well?"} for n in range(41)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "it is empty"),
        ("# nothing", "there must be 1 to 40 questions, not 0"),
        (json.dumps(MANY), "there must be 1 to 40 questions, not 41"),
        ("key,type\nq,scale", "expected 'questions:' and a list"),
        ("questions: {q: scale}", "'questions' must be a list"),
        ("- Is it good", "question 1: it must have the settings"),
        (FILE + "hide_sorce: true", "Did you mean 'hide_source'?"),
        (FILE.replace("options", "option"), "question 3 (tone): 'option' is not among"),
        (FILE.replace("from", "min"), "Did you mean 'from'?"),
        (FILE.replace("type: scale", "typ: scale"), "Did you mean 'type'?"),
        (FILE.replace("scale", "likert"), "question 2 (brevity): 'likert' is not among the types"),
        (FILE.replace("key: tone", "key: brevity"), "'brevity' is also the key of question 2"),
        (FILE.replace("key: tone", "key: t, label: BREVITY"), "its label 'BREVITY' is also"),
        (FILE.replace("to: 7", "to: 7, to: 9"), "line 3: 'to' is given twice in the question 'bre"),
        ('[{"key": "q", "text": "A", "text": "B"}]', "'text' is given twice in the question 'q'"),
        (FILE.replace("key: tone", "key: Tone of-voice"), "as in 'tone_of_voice'"),
        (FILE.replace("key: tone", "key: system"), "question 3 (system): the key 'system' is tak"),
        (FILE.replace("to: 7", "to: 1"), "2 to 101 whole points, and this one runs from 1 to 1"),
        (FILE.replace("to: 7", "to: 102"), "2 to 101 whole points"),
        (FILE.replace("to: 7", "to: 7.5"), "'to' must be a whole number, not '7.5'"),
        (FILE.replace("to: 7", "to: 5"), "the point 7 has a name, and the scale runs from 1 to 5"),
        (FILE.replace("to: 7", "to: 7, tolerance: 6"), "the tolerance must be from 0 to 5"),
        (FILE.replace("to: 7", "to: 7, better: up"), "'better' is one of higher, lower, neither"),
        (FILE.replace("to: 7", "to: 7, required: false"), "only a comment can be optional"),
        (FILE.replace("{1: Wordy, 7: Tight}", "[A, B, C]"), "all 7 points or of the two ends"),
        (FILE.replace("promotional", "Neu tral"), "'neutral' and 'Neu tral' cannot be told apart"),
        (FILE.replace(", promotional", ""), "it needs 2 to 30 options, not 1"),
        (FILE.replace("distorted", ",".join("bcdefghijklmopqrstuv")), "1 to 20 labels, not 21"),
        (FILE.replace("promotional", "[a, b]"), "option 2 must be text"),
        (FILE.replace("Anything else?", ""), "question 5 (why): the text is missing"),
        (FILE.replace("Anything else?", "x" * 1001), "1,001 characters, and the limit is 1,000"),
        (FILE.replace("Anything else?", r"\0"), "a control character"),
        (FILE.replace("Anything else?", r"\ud83d"), "half of an emoji"),
        (FILE.replace("Anything else?", r"\UFFFFFFFF"), "a character that YAML does not allow"),
        (FILE.replace('"Anything else?"', "Short, and true"), "put that text in quotes"),
        (FILE.replace("false", "perhaps"), "'required' is true or false, not 'perhaps'"),
        (FILE.replace("  - {key: tone", "\t- {key: tone"), "line 4, column 1"),
        (FILE + "---\n" + FILE, "line 8: a second YAML document"),
        ("- {key: why, type: comment, text: Why}", "comments are never counted"),
        (BOMB, "too much for questions, once any aliases are expanded"),
        (f"a: &a {'x' * 10_000}\nb: [{'*a, ' * 300}]", "too much for questions"),
        ("questions: &all [*all]", "an alias is inside its own anchor"),
        ("[" * 5000, "nested too deeply"),
        ("x" * (2**20 + 1), "over 1 MiB"),
    ],
    ids=lambda value: value[-40:],
)
def test_a_bad_file_is_refused_with_its_question_and_cause(text, message):
    with pytest.raises(Refusal, match=re.escape(message)):
        read(text)


def test_broken_json_is_told_as_json():
    with pytest.raises(Refusal, match="line 2, column 1: it is not valid JSON"):
        read('[{"key": "q"}\n{"key": "r"}]', "Questions.JSON")


def test_a_refusal_knows_its_question_and_setting():
    with pytest.raises(BadDefinition) as refused:
        read(FILE.replace("to: 7", "to: seven"))
    assert (refused.value.number, refused.value.setting) == (2, "to")


@pytest.mark.parametrize("key", ["errors", "overall", "tone", "why", "length", "quality", "notes"])
def test_ordinary_words_are_free_as_keys(key):
    assert definitions.read([{"key": key, "type": "scale", "text": "Well?"}]).questions


@pytest.mark.parametrize("key", ["reason", "sum"])
def test_some_keys_are_free_only_for_a_comment(key):
    assert read(FILE.replace("key: why", f"key: {key}")).questions[-1].field == key
    with pytest.raises(Refusal, match="is taken"):
        read(FILE.replace("key: tone", f"key: {key}"))


@pytest.mark.parametrize("key", ["a", "winner"])
def test_the_columns_of_pairs_are_taken_only_beside_a_preference(key):
    assert read(f"- {{key: {key}, type: yes-no, text: Well}}").questions
    with pytest.raises(Refusal, match="names a column of the exports of preferences"):
        read(
            f"- {{key: {key}, type: comment, text: Why}}\n- {{key: q, type: preference, text: So}}"
        )


AWKWARD = (
    Choice("pick", "No", "Is it: #1, or “null”? हाँ", options=("no", "null", "1", "~", "<<")),
    Scale("mood", "Mood", "- 😀", 0, -3, 3, ((-3, "3"), (0, "yes")), better="neither"),
)


@pytest.mark.parametrize(
    "given",
    [
        Definitions(EVERY_TYPE + AWKWARD, hides_source=True),
        *(preset.definitions for preset in presets.every(Material.ARTICLE)),
    ],
)
def test_what_is_written_loads_again(given):
    assert read(definition_files.as_yaml(given)) == given
    assert definitions.read(definitions.written(given)) == given
