import csv
import io
import re
from base64 import b64decode
from dataclasses import replace
from html import unescape
from xml.etree import ElementTree

import pytest
from django.template import Context, Template
from markdown_it import MarkdownIt

from annotation.reports import escaping
from annotation.reports.charts import Bar, Chart
from annotation.reports.interval_plots import IntervalPlot
from annotation.reports.scatter_plots import Point, ScatterPlot
from annotation.reports.tables import Coefficient, Link, ReportTable, Share
from annotation.stats.intervals import Estimate

AWKWARD = "=a|b *c* <i> [x](y) `z` &amp; \\"
TABLE = ReportTable(
    "agreement",
    "Krippendorff’s α",
    ("Who", "Votes", "Yes", "Alpha"),
    [
        (Link(AWKWARD, "/a/"), 1200, Share(Estimate(0.965, 0.95, 0.975)), Coefficient(-0.25)),
        ("ravi", None, Share(Estimate()), Coefficient(None)),
    ],
    note="95% intervals.",
)


def drawn(tag, **context):
    return Template("{% load reports %}" + tag).render(Context(context))


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("50% of a_b & {c} #1 $", r"50\% of a\_b \& \{c\} \#1 \$"),
        ("\\input{x}", r"\textbackslash{}input\{x\}"),
        ("“κ” – José’s\n\nΛ", r"``$\kappa$'' -- Jos\'{e}'s $\Lambda$"),
        ("[1] first", "{}[1] first"),
        ("क😂", "{}[U+0915][U+1F602]"),
    ],
)
def test_text_stays_text_in_latex(text, written):
    assert escaping.latex(text) == written


def test_a_table_copies_out_as_booktabs():
    lines = TABLE.latex().splitlines()
    assert TABLE.latex().isascii()
    assert r"\begin{tabular}{lrrr}" in lines
    # It is too wide for a page, so the intervals go under their values.
    values, intervals = lines[lines.index(r"\midrule") + 1 :][:2]
    assert values.endswith(r"1,200 & 96.5\% & $-$0.250 \\")
    assert r"& {\scriptsize {}[95.0, 97.5]} &" in intervals
    narrow = replace(TABLE, rows=[["a", *TABLE.rows[0][1:]]])
    assert r"a & 1,200 & 96.5\% [95.0, 97.5] & $-$0.250 \\" in narrow.latex()
    assert r"\caption{Krippendorff's $\alpha$. 95\% intervals.}" in lines


def test_markdown_reads_back_as_the_same_text():
    page = MarkdownIt("commonmark").enable("table").render(TABLE.markdown())
    cells = [unescape(cell) for cell in re.findall(r"<td[^>]*>([^<]*)</td>", page)]
    assert cells == [AWKWARD, "1,200", "96.5% [95.0, 97.5]", "−0.250", "ravi", "–", "–", "–"]


def test_csv_has_a_column_for_each_end_of_an_interval_and_no_formulas():
    assert list(csv.reader(io.StringIO(TABLE.csv()))) == [
        ["Who", "Votes", "Yes", "Yes low", "Yes high", "Alpha"],
        [f"'{AWKWARD}", "1200", "0.965", "0.95", "0.975", "-0.25"],
        ["ravi", "", "", "", "", ""],
    ]


def test_the_buttons_under_a_table_hold_its_three_forms():
    page = drawn("{% report_table table %}", table=TABLE)
    held = [unescape(text) for text in re.findall(r'data-copy="([^"]*)"', page)]
    assert held == [TABLE.latex(), TABLE.markdown(), TABLE.csv()]
    assert "<i>" not in page


@pytest.mark.parametrize("as_columns", [True, False])
def test_a_chart_downloads_as_a_picture_with_its_axes_and_whiskers(as_columns):
    bars = [Bar("<7>", 40, share=Estimate(0.5, 0.25, 0.75)), Bar("8", 2, share=Estimate(1))]
    chart = Chart("lengths", "By length", "", "Tokens", "Judged", bars, as_columns, "Admissible")
    [address] = re.findall(r'base64,([^"]*)"', drawn("{% chart it %}", it=chart))
    picture = ElementTree.fromstring(b64decode(address))
    assert {"Tokens", "Admissible (%)", "<7>"} <= set(picture.itertext())
    stem, *caps = picture.find("*[@class='whiskers']")
    bar = picture.find("*[@class='bars']")[0]
    axis, size = ("y", "height") if as_columns else ("x", "width")
    assert abs(float(stem.get(f"{axis}2")) - float(stem.get(f"{axis}1"))) == float(bar.get(size))
    assert len(caps) == 2


def picture_of(chart):
    [address] = re.findall(r'base64,([^"]*)"', drawn("{% chart it %}", it=chart))
    return ElementTree.fromstring(b64decode(address))


def places_of_texts(picture):
    return {one.text: float(one.get("x")) for one in picture.findall("{*}text")}


def test_the_best_value_is_bold_in_every_copy_that_has_type():
    best = Share(Estimate(0.5, 0.25, 0.75), is_best=True)
    table = ReportTable("t", "T", ("System", "Yes"), [("a", best), ("b", Share(0.25))])
    assert "| a | **50.0%** [25.0, 75.0] |\n| b | 25.0% |" in table.markdown()
    assert r"a & \textbf{50.0\%} {}[25.0, 75.0] \\" in table.latex()
    assert r"& \textbf{50.0\%} \\" in replace(table, rows=[("a" * 99, best)]).latex()
    assert table.csv().splitlines()[1] == "a,0.5,0.25,0.75"
    assert drawn("{% report_table table %}", table=table).count("(best)") == 1


@pytest.mark.parametrize("name", ["<b>", "some-lab/a-model-with-a-long-name-<b>"])
def test_an_interval_plot_puts_each_end_at_its_place_on_the_axis(name):
    rows = [
        (name, Coefficient(Estimate(1, 0, 2), is_best=True)),
        ("few votes", Coefficient(-1)),
        ("none", Coefficient(None)),
    ]
    picture = picture_of(IntervalPlot("p", "Strengths", "", "System", "Strength", rows, 0))
    assert {"System", "Strength", name, "none"} <= set(picture.itertext())
    ticks = places_of_texts(picture)
    stem, _, _ = picture.find("*[@class='whiskers']")
    assert (float(stem.get("x1")), float(stem.get("x2"))) == (ticks["0"], ticks["2"])
    best, other = picture.find("*[@class='dots']")
    assert other.get("transform").startswith(f"translate({ticks['−1']:g} ")
    assert (best.find("{*}circle"), other.find("{*}path")) == (None, None)


@pytest.mark.parametrize("value", [0, 3, 1e-9, -1e200])
def test_equal_and_extreme_values_can_be_plotted(value):
    rows = [("a", Coefficient(value)), ("b", Coefficient(Estimate(0, 0, 0)))]
    assert len(picture_of(IntervalPlot("p", "", "", "", "", rows)).find("*[@class='dots']")) == 2


def test_a_scatter_plot_names_the_dots_that_leave_room_for_it():
    crowded = [Point(0.5, 0.5, f"model {number}") for number in range(6)]
    points = [Point(0, 0, "<low>"), Point(1, 1, "high"), Point(0.2, 0.9), *crowded]
    picture = picture_of(ScatterPlot("s", "", "", "ROUGE", "Faithful", points, TABLE, True))
    names = places_of_texts(picture)
    assert {"<low>", "high", "100%", "0.2"} <= names.keys()
    assert 2 <= sum(name.startswith("model") for name in names) <= 4
    assert len(picture.find("*[@class='dots']")) == 8
    assert len(picture.find("*[@class='cloud']")) == 1
