"""The table with one row for each candidate and counted vote."""

from collections.abc import Iterator

from annotation.kinds.judging import votes
from annotation.models import Campaign, Member
from annotation.tables import Options, Row, Table

AFTER_THE_ANSWERS = (
    *("same_as", "shown_position", "revision", "reading_seconds", "answering_seconds"),
    *("submitted_at", "simulated", "guideline_version", "imported"),
)


def votes_table(asked: votes.Questionnaire, *, with_systems: bool = False) -> Table:
    def rows(campaign: Campaign, options: Options) -> Iterator[Row]:
        names = options.names(campaign)
        imported = {one.pk for one in campaign.members.filter(origin=Member.Origin.IMPORTED)}
        systems = campaign.system_names() if with_systems else {}
        for task, judged in votes.by_task(asked, campaign):
            for one in judged:
                system = {"system": systems[one.candidate.pk]} if with_systems else {}
                for vote in one.votes:
                    shown = one.candidate.pk
                    if shown not in vote.shown_order:
                        shown = one.judged_as
                    yield {
                        "document": task.document.external_id,
                        "candidate": one.candidate.pk,
                        **system,
                        "text": one.candidate.text,
                        "annotator": names[vote.member_id],
                        **vote.answers,
                        "same_as": None if shown == one.candidate.pk else shown,
                        **_circumstances(vote, shown, vote.member_id in imported),
                        "simulated": campaign.is_simulated,
                        "guideline_version": vote.guideline_version,
                        "imported": vote.member_id in imported,
                    }

    named = ("document", "candidate", *(["system"] if with_systems else []), "text", "annotator")
    return Table((*named, *asked.fields, *AFTER_THE_ANSWERS), rows)


def _circumstances(vote: votes.Vote, shown: int, is_imported: bool) -> Row:
    """Panch did not see an imported vote being given, and its stored time is the import's."""
    return {
        "shown_position": None if is_imported else vote.shown_order.index(shown) + 1,
        "revision": vote.revision,
        "reading_seconds": _rounded(vote.reading_seconds),
        "answering_seconds": _rounded(vote.answering_seconds),
        "submitted_at": None if is_imported else vote.submitted_at.isoformat(timespec="seconds"),
    }


def _rounded(seconds: float | None) -> float | None:
    return None if seconds is None else round(seconds, 2)
