"""Which word is offered. All text is model-written."""

import pytest

from benchmarks.completion.typing_again import RANKING
from corpora.codemix.completion import counts

EARLIER = [("Come tomorrow", "Kal zaroor aana", False), ("I think so", "Mujhe lagta hai", False)]
REST = """([tables, source, typed]) => {
  const ranking = new Ranking(tables, [source], ["Asha"]);
  const clues = ranking.clues(0, typed.slice(0, -1), typed.at(-1), ["kal mujhe aana"]);
  if (clues.some(([, features]) => !(scoreOf(features) > 0))) throw Error("A weight is missing.");
  return ranking.rest(0, typed, []);
}"""


@pytest.mark.parametrize(
    ("source", "typed", "rest"),
    [
        ("Come to the planetarium", "Kal ", ""),  # no word is begun
        ("Come to the planetarium", "Kal p", "lanetarium"),
        ("I think so", "M", "ujhe"),
        ("I think so", "Mujhe l", "agta"),
        ("Bring quinces and quiches", "quinces aur q", "uiches"),  # the other is used
        ("The quiche is for Quentin", "Ye Q", "uentin"),
        ("She downloaded it", "Usne down", "load"),  # without its ending, after the whole word
        ("She kayaked there", "Usne kayak", "ed"),
        ("The constructor came", "constructor c", "ame"),  # a name that every object has
    ],
)
def test_the_likeliest_rest_is_offered(new_page, source, typed, rest):
    tables = counts.for_chat(set(counts.words_of(source)), EARLIER)
    page = new_page()
    page.add_script_tag(content=f"{RANKING.read_text()}globalThis.rest = {REST};", type="module")
    page.wait_for_function("'rest' in globalThis")
    assert page.evaluate("(given) => rest(given)", [tables, source, typed]) == rest
