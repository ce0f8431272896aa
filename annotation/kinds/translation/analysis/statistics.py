"""Read a campaign's stored statistics, for the pages and the API."""

import json
from collections.abc import Mapping
from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.template.loader import render_to_string

from annotation.exports.downloads import attachment, wants_pseudonyms
from annotation.exports.tables import Options
from annotation.kinds.translation import current_texts
from annotation.kinds.translation.analysis import figures, plain_words, tables
from annotation.kinds.translation.analysis.report import EVERYONE, IMPORTED
from annotation.models import Campaign, Snapshot, Translation
from annotation.reports.cells import Link
from corpora.codemix import draft_groups

DRAFT_GROUPS = {key: f"{key.capitalize()} translations" for key in draft_groups.GROUPS}


class Statistics:
    """The latest snapshot, narrowed to the group (`by`) and the `part` that a query asks for."""

    def __init__(self, campaign: Campaign, query: Mapping[str, Any]) -> None:
        self.campaign, self.query, language = campaign, query, campaign.language
        self.snapshot = Snapshot.objects.filter(campaign=campaign).only("report", "made_at").first()
        self.report = self.snapshot.report if self.snapshot else {}
        self.groups = groups = self.report.get("groups", {})
        self.group = query["by"] if query.get("by") in groups else EVERYONE
        self.part = query["part"] if query.get("part") in figures.UNITS else "turns"
        self.unit = figures.UNITS[self.part]
        self.covered = groups[EVERYONE]["turns"]["conversations"] if groups else 0
        self.described = groups[self.group][self.part] if groups else {}
        self.measures = figures.measures(self.described, self.part) if groups else {}
        self.opening = plain_words.opening(self.described, self.part, language) if groups else ""
        self.charts = figures.charts(self.described, self.part, language) if groups else {}
        self.native_vocabulary = self.described["vocabulary"][language.code] if groups else 0
        self.draft_groups = {key: name for key, name in DRAFT_GROUPS.items() if key in groups}

    def translators(self, *, pseudonyms: bool) -> list[tuple[str, str]]:
        """Each name with its group. Names are not stored, so anonymising takes effect at once."""
        members = Options(pseudonyms).names(self.campaign)
        names = {str(pk): name for pk, name in members.items()} | {IMPORTED: "Imported"}
        return sorted((name, group) for group, name in names.items() if group in self.groups)

    @property
    def group_name(self) -> str | None:
        names = {group: name for name, group in self.translators(pseudonyms=False)}
        return (names | DRAFT_GROUPS).get(self.group)

    def translations(self) -> QuerySet[Translation]:
        counted = current_texts.counted(self.campaign, include_unreviewed=True)
        if self.group in DRAFT_GROUPS:
            own = [key for key, groups in draft_groups.COUNTS_IN.items() if self.group in groups]
            return current_texts.with_draft_group(counted).filter(draft_group__in=own)
        if self.group == IMPORTED:
            return counted.filter(assignment=None)
        if self.group == EVERYONE:
            return counted
        return counted.filter(assignment__member=int(self.group))

    def tables(self) -> dict[str, Any]:
        part, by_group = self.part, {key: own[self.part] for key, own in self.groups.items()}
        named = [
            (Link(name, f"?by={group}&part={part}"), by_group[group])
            for name, group in sorted(self.translators(pseudonyms=False), key=_without_case)
        ]
        unnamed = [(name, by_group[group]) for name, group in self.translators(pseudonyms=True)]
        return {
            "by_initial_text": tables.by_initial_text(by_group, part),
            "measures": tables.measures(self.described, part),
            "words": tables.words(self.described, part),
            "spellings": tables.spellings(self.described),
            "translators": tables.by_translator(named, part),
            "unnamed_translators": tables.by_translator(unnamed, part),
            **tables.translated_twice(self.report["agreement"]),
        }

    def download_numbers(self) -> HttpResponse:
        if not self.report:
            raise Http404
        translators = self.translators(pseudonyms=wants_pseudonyms(self.query))
        numbers = {
            **{key: self.report[key] for key in ("tagger", "uses_ner", "untagged", "agreement")},
            "language": self.campaign.language.tag,
            "simulated": self.campaign.is_simulated,
            "in_words": {
                part: plain_words.opening(self.groups[EVERYONE][part], part, self.campaign.language)
                for part in figures.UNITS
            },
            "corpus": self.groups[EVERYONE],
            "translators": [{"name": name, **self.groups[group]} for name, group in translators],
            "draft_groups": {key: self.groups[key] for key in self.draft_groups},
        }
        return attachment(f"{self.campaign.slug}-statistics.json", json.dumps(numbers))

    def download_chart(self, name: str, format: str) -> HttpResponse:
        if name not in self.charts or format not in ("svg", "csv"):
            raise Http404
        chart, filename = self.charts[name], f"{self.campaign.slug}-{self.part}-{name}.{format}"
        if format == "csv":
            return attachment(filename, chart.table.csv())
        return attachment(filename, render_to_string(chart.template, {"chart": chart}))


def _without_case(translator: tuple[str, str]) -> str:
    return translator[0].casefold()
