"""Decide once, as a chat is first shown to someone, whether they start from a draft."""

from django.db import transaction

from annotation.engine.locks import lock_task
from annotation.kinds.translation import machine_translation
from annotation.models import Assignment, Task, TranslationSetup
from annotation.models.translations import InitialText, MachineTranslation

Group = InitialText.Group


@transaction.atomic
def settle(assignment: Assignment, *, is_trial: bool) -> bool:
    """False while the chat's draft is still to be written."""
    task = lock_task(assignment.task_id)
    if InitialText.objects.filter(assignment=assignment).exists():
        return True
    setup = TranslationSetup.objects.select_related("campaign").get(campaign=task.campaign_id)
    # A trial shows reviewers how someone writes unaided.
    if is_trial or not _takes_part(assignment, setup):
        InitialText.objects.create(assignment=assignment, group=Group.FREE)
    elif not machine_translation.is_drawn(setup, task.document.external_id):
        InitialText.objects.create(assignment=assignment, group=Group.CONTROL)
    elif (draft := _newest(task, setup)) and any(draft.texts):
        InitialText.objects.create(
            assignment=assignment, group=Group.DRAFTED, machine_translation=draft
        )
    elif draft or machine_translation.failure(setup.campaign):  # the model wrote nothing, or failed
        InitialText.objects.create(assignment=assignment, group=Group.FREE)
    else:
        machine_translation.request(setup.campaign)
        return False
    return True


def shown_to(assignment: Assignment) -> MachineTranslation | None:
    return MachineTranslation.objects.filter(initial_texts__assignment=assignment).first()


def preview(task: Task) -> tuple[MachineTranslation | None, str]:
    """For a lead who tries the task: its draft, or why it has none although drafts are on."""
    setup = TranslationSetup.objects.select_related("campaign").get(campaign=task.campaign_id)
    if not setup.draft_model:
        return None, ""
    if not machine_translation.is_drawn(setup, task.document.external_id):
        return None, "This chat is outside the share that gets a machine draft"
    draft = _newest(task, setup)
    if draft and any(draft.texts):
        return draft, ""
    return None, "No machine draft has been written for this chat"


def _takes_part(assignment: Assignment, setup: TranslationSetup) -> bool:
    """One translation of a chat does. Two from one draft would agree for the wrong reason."""
    seated = InitialText.objects.filter(
        assignment__task=assignment.task_id, assignment__seat__isnull=False
    )
    return (
        bool(setup.draft_model)
        and not seated.exclude(group=Group.FREE).exists()
        and not assignment.edits.exists()  # begun before starts were recorded
    )


def _newest(task: Task, setup: TranslationSetup) -> MachineTranslation | None:
    return machine_translation.written_by(setup.draft_model).filter(task=task).last()
