"""Import a votes file into a campaign. The page and the command both come through here."""

from dataclasses import dataclass

from django.db import transaction

from annotation import audit, engine, kinds
from annotation.engine import importing
from annotation.kinds.judging.vote_matching import Matched, match
from annotation.models import Assignment, Campaign, Person
from corpora.errors import Refusal
from corpora.formats.files import InputFile
from corpora.formats.labels import yes_or_no
from corpora.formats.rows import Columns, FileError, Problem, Row
from corpora.formats.votes import SEVERAL_SYSTEMS, read_votes

SIMULATED = Columns({"simulated": ("simulated",)}, required=())


@dataclass(frozen=True)
class Report:
    """An answer is one voter's votes on all the candidates of one document."""

    matched: Matched
    plan: importing.Plan
    problems: list[Problem]
    warnings: list[str]

    @property
    def outcomes(self) -> list[tuple[int, str]]:
        """How many answers meet each fate."""
        plan = self.plan
        return [
            (len(plan.counted), "counted"),
            (len(plan.uncounted), "kept and not counted (no free seat, or an excluded voter)"),
            (len(plan.stored_already), "there already"),
            (len(plan.on_gold), "passed over, being on gold"),
        ]

    @property
    def summary(self) -> str:
        fates = "; ".join(f"{count:,} {fate}" for count, fate in self.outcomes if count) or "none"
        problems = f" Problem rows: {len(self.problems):,}." if self.problems else ""
        return f"Judged sets: {fates}. New voters: {len(self.plan.new_voters):,}.{problems}"


def import_votes(
    campaign: Campaign,
    file: InputFile,
    *,
    by: Person | None = None,
    preview: bool = False,
    strict: bool = False,
) -> Report:
    """With `preview`, or with `strict` if there is any problem, it reports and stores nothing."""
    if not kinds.of(campaign).questions:
        raise Refusal(f"a {campaign.kind} campaign takes no votes")
    try:
        records, problems = read_votes(file)
        if not records:
            raise FileError("it holds no votes" + (f" ({problems[0]})" if problems else ""))
        matched = match(campaign, records)
    except FileError as error:
        raise Refusal(f"cannot import {file.path.name}: {error}") from error
    becomes_simulated = _says_simulated(file) and not campaign.is_simulated
    engine.expire_leases()
    if preview:
        return _report(campaign, file, matched, problems, becomes_simulated)
    with transaction.atomic():
        importing.lock(campaign)
        report = _report(campaign, file, matched, problems, becomes_simulated)
        if report.plan.new and not (strict and report.problems):
            importing.store(campaign, report.plan)
            campaign.is_simulated |= becomes_simulated
            campaign.save(update_fields=["is_simulated"])
            audit.record("Imported votes", by=by, campaign=campaign, detail=report.summary)
    return report


def _report(
    campaign: Campaign,
    file: InputFile,
    matched: Matched,
    unreadable: list[Problem],
    becomes_simulated: bool,
) -> Report:
    plan = importing.plan(campaign, matched.answers)
    conflicts = [
        Problem(
            answer.place,
            f"other answers by {answer.voter!r} on the document "
            f"{matched.documents[answer.task_id]!r} are stored already",
            "those stay",
        )
        for answer in plan.conflicting
    ]
    problems = sorted(
        unreadable + matched.problems + conflicts, key=lambda one: int(one.place.split()[-1])
    )
    # Here, unlike in `panch agreement`, an id with several systems is what a file should have.
    warnings = sorted(file.warnings - {SEVERAL_SYSTEMS})
    if matched.unread:
        warnings.append(f"questions that Panch does not ask: {', '.join(matched.unread)}")
    if namesakes := campaign.members.filter(person__username__in=plan.new_voters):
        names = ", ".join(repr(member.person.username) for member in namesakes[:5])
        warnings.append(f"voters are kept apart from the members who share their names: {names}")
    if becomes_simulated:
        if Assignment.objects.filter(member__campaign=campaign, state="submitted").exists():
            raise Refusal("the file's votes are simulated, and would mix with this campaign's")
        warnings.append("the file's votes are simulated, so the campaign is marked as simulated")
    return Report(matched, plan, problems, warnings)


def _says_simulated(file: InputFile) -> bool:
    """Panch's exports say so on every row."""
    first = next((row for row in file.rows(SIMULATED) if isinstance(row, Row)), None)
    return bool(first and yes_or_no(str(first.cells.get("simulated"))))
