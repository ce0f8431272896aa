"""Template tags that draw the tables and charts of annotation/reports/."""

from base64 import b64encode
from typing import Any

from django import template
from django.template.loader import render_to_string
from django.utils.html import format_html

from annotation.reports.cells import Cell, Coefficient, Link, text_of
from annotation.reports.charts import Chart
from annotation.reports.heat_maps import HeatMap
from annotation.reports.interval_plots import IntervalPlot
from annotation.reports.lines import LineChart
from annotation.reports.scatter_plots import ScatterPlot
from annotation.reports.tables import ReportTable

register = template.Library()
BEST = '<strong class="best">{}<span class="unseen"> (best)</span></strong>'


@register.filter
def cell(value: Cell) -> str:
    if isinstance(value, Link):
        return format_html('<a href="{}">{}</a>', value.href, value.text)
    if not isinstance(value, Coefficient):
        return text_of(value)
    number = format_html(BEST, value.value) if value.is_best else value.value
    if value.interval:
        return format_html('{} <span class="interval">{}</span>', number, value.interval)
    return number


@register.inclusion_tag("reports/table.html")
def report_table(table: ReportTable, copied: ReportTable | None = None) -> dict[str, Any]:
    """The table and its copy buttons, which copy it or `copied`. The page gives it a heading."""
    return {
        "table": table,
        "copied": copied or table,
        "columns": list(zip(table.columns, table.numeric, strict=True)),
        "rows": [
            (name, list(zip(cells, table.numeric[1:], strict=True))) for name, *cells in table.rows
        ],
    }


@register.inclusion_tag("reports/copy_out.html")
def copy_out(table: ReportTable) -> dict[str, Any]:
    """Only the buttons, for a table that the page draws itself."""
    texts = {"LaTeX": table.latex(), "Markdown": table.markdown(), "CSV": table.csv()}
    return {"title": table.title, "texts": texts}


@register.inclusion_tag("reports/chart.html")
def chart(
    chart: Chart | LineChart | HeatMap | IntervalPlot | ScatterPlot,
    *,
    heading: bool = True,
    numbers: bool = True,
) -> dict[str, Any]:
    """A page that has its own heading or table for the chart can leave those out."""
    image = render_to_string(chart.template, {"chart": chart}) if chart.total else ""
    return {
        "chart": chart,
        "image": image,
        "download": _as_address(image),
        "is_wide": isinstance(chart, HeatMap),
        "is_short": isinstance(chart, Chart) and not chart.as_columns,
        "heading": heading,
        "numbers": numbers,
    }


def _as_address(image: str) -> str:
    """A data URL, so the download needs no route and is exactly the chart on the page."""
    return f"data:image/svg+xml;base64,{b64encode(image.encode()).decode()}"
