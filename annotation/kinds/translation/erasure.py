"""Mask an erased person's e-mail address and Prolific ids in the translations."""

from functools import reduce
from operator import or_
from typing import Any

from django.db.models import Q

from annotation.accounts import redaction
from annotation.kinds.translation import analysis
from annotation.models import Campaign, Edit, Segment, TagCorrection, Tagging, WordTag

IN_TRANSLATIONS: tuple[tuple[Any, tuple[str, ...], str], ...] = (
    (Segment, ("text", "suggestion"), "version__translation__task__campaign"),
    (TagCorrection, ("text",), "translation__task__campaign"),
    (WordTag, ("word",), "campaign"),
    # Other people's drafts can begin from a suggestion of theirs.
    (Edit, ("value", "suggestion"), "assignment__task__campaign"),
)


def mask_ids(campaign: Campaign, ids: set[str]) -> None:
    pattern, changed = redaction.any_of(ids), []
    for model, fields, to_campaign in IN_TRANSLATIONS:
        for field in fields:
            holds_one = reduce(or_, (Q(**{f"{field}__icontains": one}) for one in ids))
            rows = model.objects.filter(holds_one, **{to_campaign: campaign})
            for pk, text in list(rows.values_list("pk", field)):
                model.objects.filter(pk=pk).update(**{field: redaction.masked(pattern, text)})
                changed += [pk] if model is Segment else []
    if changed:
        # Tags and statistics keep the words that they counted.
        Tagging.objects.filter(translation__versions__segments__in=changed).delete()
        analysis.request_refresh(campaign)
