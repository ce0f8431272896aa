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
