"""Save and read drafts as a tab would."""

from annotation import kinds
from annotation.engine import drafts, edits
from annotation.models import Assignment


def fields_of(assignment):
    return kinds.of(assignment.member.campaign).fields


def save(assignment, position, value, *, writer="tab", sequence=1, revision=None, **details):
    change = edits.Change(position, value, sequence, **details)
    assignment = Assignment.objects.get(pk=assignment.pk)  # as a new request would
    edits.save(assignment, fields_of(assignment), [change], writer=writer, revision=revision)
    return shown(assignment)[position]


def presented(assignment):
    assignment = Assignment.objects.get(pk=assignment.pk)
    return drafts.present(assignment, fields_of(assignment))


def shown(assignment):
    """Each field's values, the latest first."""
    return [[one["value"] for one in field] for field in presented(assignment)["draft"]["fields"]]


def version_of(assignment):
    return presented(assignment)["draft"]["version"]
