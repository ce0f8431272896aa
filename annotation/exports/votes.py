"""The tables of a questionnaire: a row for each counted vote, or for each candidate."""

from collections.abc import Iterator, Sequence

from annotation.exports.tables import Options, Row, Table
from annotation.imports import metadata
from annotation.models import Campaign, Member
from annotation.questions import votes
from annotation.questions.types import Question, Spans, criteria_of
from generation.models import Output

PLACES = 6
CUTS = ("source_cut", "summary_cut")
AFTER_THE_ANSWERS = {
    "same_as": int,
    "shown_position": int,
    "revision": int,
    "reading_seconds": float,
    "answering_seconds": float,
    "submitted_at": str,
    "simulated": bool,
    "guideline_version": int,
    "imported": bool,
}


def votes_table(
    questions: Sequence[Question], *, with_systems: bool = False, with_spans: bool = False
) -> Table:
    left_out = [one.field for one in questions if isinstance(one, Spans) and not with_spans]

    def rows(campaign: Campaign, options: Options) -> Iterator[Row]:
        names = options.names(campaign)
        imported = {one.pk for one in campaign.members.filter(origin=Member.Origin.IMPORTED)}
        systems = campaign.system_names() if with_systems else {}
        for task, judged in votes.by_task(campaign):
            about: dict[int, tuple[dict[int, int], Row]] = {}
            for one in judged:
                pk = one.candidate.pk
                named = {"document": task.document.external_id, "candidate": pk}
                named |= {"system": systems[pk]} if with_systems else {}
                for answers, answer in one.votes:
                    if (member := answer.member_id) not in about:
                        about[member] = metadata_cells(campaign, answer, member in imported)
                    positions, given = about[member]
                    shown = pk if pk in answer.shown_order else one.judged_as
                    row = {
                        **named,
                        "text": one.candidate.text,
                        "annotator": names[member],
                        **answers,
                        "same_as": None if shown == pk else shown,
                        "shown_position": positions.get(shown),
                        **given,
                    }
                    for field in left_out:
                        del row[field]
                    yield row

    columns = {"document": str, "candidate": int, **({"system": str} if with_systems else {})}
    answers = {q.field: q.value_type for q in questions if q.field not in left_out}
    return Table({**columns, "text": str, "annotator": str, **answers, **AFTER_THE_ANSWERS}, rows)


def verdicts_table(questions: Sequence[Question], *, with_systems: bool = False) -> Table:
    criteria = criteria_of(questions)

    def rows(campaign: Campaign, options: Options) -> Iterator[Row]:
        systems = campaign.system_names() if with_systems else {}
        rated = Output.objects.filter(candidates__candidate_set__tasks__campaign=campaign)
        cuts = {row.pop("candidates"): row for row in rated.values("candidates", *CUTS)}
        for task, judged in votes.by_task(campaign):
            source = task.source
            for one in sorted(judged, key=lambda one: systems.get(one.candidate.pk, "")):
                yield {
                    "document": task.document.external_id,
                    "candidate": one.candidate.pk,
                    **({"system": systems[one.candidate.pk]} if with_systems else {}),
                    "text": one.candidate.text,
                    "votes": len(one.votes),
                    **one.majorities,
                    **{field: mean and round(mean, PLACES) for field, mean in one.means.items()},
                    "same_as": one.same_as,
                    "source": source,
                    "simulated": campaign.is_simulated,
                    **{f"adjudicated_{q.field}": one.rulings.get(q.field) for q in criteria},
                    **(cuts[one.candidate.pk] if with_systems else {}),
                }

    columns = {"document": str, "candidate": int, **({"system": str} if with_systems else {})}
    columns |= {"text": str, "votes": int}
    columns |= {q.field: float if q.is_ordered else q.value_type for q in criteria}
    columns |= {"same_as": int, "source": str, "simulated": bool}
    columns |= {f"adjudicated_{q.field}": q.value_type for q in criteria}
    return Table(columns | dict.fromkeys(CUTS if with_systems else (), bool), rows)


def metadata_cells(
    campaign: Campaign, answer: votes.Metadata, is_imported: bool
) -> tuple[dict[int, int], Row]:
    """Each candidate's shown position, and the other cells. Imported ones come from their file."""
    positions = {pk: place for place, pk in enumerate(answer.shown_order, start=1)}
    given = {
        "revision": answer.revision,
        "reading_seconds": _rounded(answer.reading_seconds),
        "answering_seconds": _rounded(answer.answering_seconds),
        "submitted_at": None if is_imported else answer.submitted_at.isoformat(timespec="seconds"),
        "simulated": campaign.is_simulated,
        "guideline_version": answer.guideline_version,
        "imported": is_imported,
    }
    if is_imported:
        said = dict(answer.as_imported or {})
        positions = {int(pk): at for pk, at in said.pop(metadata.POSITIONS, {}).items()}
        given |= said
    return positions, given


def _rounded(seconds: float | None) -> float | None:
    return None if seconds is None else round(seconds, 2)
