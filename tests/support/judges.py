"""Run a judge against the stand-in."""

import json
import re

from annotation import kinds
from annotation.judges import running
from annotation.models import Campaign
from tests.support.translation import work

ALL_YES = {"content": True, "truthful": True, "grammatical": True}
ALL_FOURS = dict.fromkeys(("coherence", "consistency", "fluency", "relevance"), 4)


def judged(campaign, model="endpoint:lab", **options):
    judge, _ = running.start(campaign, model, **options)
    work()
    return campaign.judges.get(pk=judge.pk)


def shown(prompt, tag="summary"):
    """The text between a pair of tags."""
    return re.search(rf"<({tag}-\w+)>\n(.*)\n</\1>", prompt, re.DOTALL)[2]


def rows(campaign, table="model-votes", *columns):
    campaign = Campaign.objects.get(pk=campaign.pk)
    found = map(json.loads, kinds.of(campaign).tables(campaign)[table].lines(campaign, "jsonl"))
    return [tuple(row[name] for name in columns) if columns else row for row in found]
