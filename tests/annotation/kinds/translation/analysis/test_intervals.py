import random

import pytest

from annotation.accounts import members
from annotation.kinds.translation.analysis import figures, intervals
from annotation.models import Snapshot
from corpora.codemix import sums, tally
from corpora.codemix.languages import HINGLISH
from corpora.codemix.report import describe
from corpora.codemix.tags import Token
from tests.support.translation import campaign_of_chats, chat, work


def tallied(draw):
    """A chat with a leaning of its own towards Hindi, so that its turns are not independent."""
    weights = (draw.random(), 0.3, 0.1)
    turns = []
    for _ in range(draw.randint(1, 34)):
        tags = draw.choices(("hi", "en", "other"), weights, k=draw.randint(1, 6))
        tokens = [
            Token("w", 2 * at, 2 * at + 1, tag, entity="PER" * (tag == "other"))
            for at, tag in enumerate(tags)
        ]
        turns.append(tally.Turn(draw.choice("ABC"), "a b", " ".join("w" * len(tags)), tokens))
    return tally.of_conversation(turns)


@pytest.fixture(scope="module")
def chats():
    draw = random.Random(0)
    return [tallied(draw) for _ in range(40)]


def rows_of(chats):
    return list(enumerate(map(sums.of_tally, chats)))


def test_every_measure_and_every_bar_lies_in_its_interval(chats):
    described = describe(tally.total(chats)) | {"intervals": intervals.of_chats(rows_of(chats))}
    estimates = [one.value.estimate for one in figures.measures(described, "turns").values()]
    for chart in figures.charts(described, "turns", HINGLISH).values():
        estimates += [bar.share for bar in chart.bars if bar.count]
    for one in estimates:
        assert one.low - 1e-9 <= one.value <= one.high + 1e-9


def test_a_second_translation_of_each_chat_does_not_narrow_the_intervals(chats):
    once, twice = (intervals.of_chats(rows_of(chats) * times) for times in (1, 2))
    for key in ("c_avg", "i_index", "classes:mixed"):
        assert twice[key] == pytest.approx(once[key])


def test_the_page_shows_the_snapshots_intervals_and_copies_them_out(sqlite, signed_in):
    source = "Host: Come to the office tomorrow"
    texts = ("Kal office aao", "Kal daftar aao", "Kal tum office aa jaana") * 2
    campaign = campaign_of_chats(
        [chat(f"c{number}", source, translation=[text]) for number, text in enumerate(texts)]
    )
    work()
    low, high = Snapshot.objects.get().report["groups"]["all"]["turns"]["intervals"]["c_avg"]
    lead = signed_in(members.add(campaign, "lead", role="lead"))
    page = lead.get("/campaigns/chats/statistics/").text
    assert f'<span class="interval">[{low:.2f}, {high:.2f}]</span>' in page
    assert rf"C\_avg &amp; 26.67 [{low:.2f}, {high:.2f}] \\" in page
