"""Decide whether a translator's initial text is a machine translation, or empty."""

from functools import partial

from django.db import transaction

from annotation.engine.locks import lock_task
from annotation.kinds.translation import machine_translation
from annotation.models import Assignment, Task, TranslationSetup
from annotation.models.translations import InitialText, MachineTranslation

Group = InitialText.Group


@transaction.atomic
def choose(assignment: Assignment, *, is_trial: bool) -> bool:
    """Decide once, as the chat is first shown. False while its machine translation is pending."""
    task = lock_task(assignment.task_id)
    if InitialText.objects.filter(assignment=assignment).exists():
        return True
    setup = TranslationSetup.objects.select_related("campaign").get(campaign=task.campaign_id)
    create = partial(InitialText.objects.create, assignment=assignment)
    # A trial shows reviewers how someone writes unaided.
    if is_trial or not _is_eligible(assignment, setup):
        create(group=Group.FREE)
    elif not machine_translation.is_in_share(setup, task.document.external_id):
        create(group=Group.CONTROL)
    elif (newest := _newest(task, setup)) and newest.has_turns:
        create(group=Group.DRAFTED, machine_translation=newest)
        if setup.endpoint_use_id and not machine_translation.failure(setup):
            machine_translation.request(setup.campaign)  # to keep ahead
    elif newest or _will_not_come(task, setup):
        create(group=Group.FREE)
    else:
        machine_translation.request(setup.campaign)
        return False
    return True


def shown_to(assignment: Assignment) -> MachineTranslation | None:
    return MachineTranslation.objects.filter(initial_texts__assignment=assignment).first()


def preview(task: Task) -> tuple[MachineTranslation | None, str]:
    """For a lead's preview: the machine translation, or why this chat lacks one."""
    setup = TranslationSetup.objects.select_related("campaign").get(campaign=task.campaign_id)
    if not setup.draft_model:
        return None, ""
    if not machine_translation.is_in_share(setup, task.document.external_id):
        return None, "This chat is outside the share that gets a machine draft"
    newest = _newest(task, setup)
    if newest and newest.has_turns:
        return newest, ""
    return None, "No machine draft has been written for this chat"


def _is_eligible(assignment: Assignment, setup: TranslationSetup) -> bool:
    """Only one translation of a chat is, since two edits of one text are not independent."""
    seated = InitialText.objects.filter(
        assignment__task=assignment.task_id, assignment__seat__isnull=False
    )
    return (
        bool(setup.draft_model)
        and not seated.exclude(group=Group.FREE).exists()
        and not assignment.edits.exists()  # begun before initial texts were recorded
    )


def _will_not_come(task: Task, setup: TranslationSetup) -> bool:
    has_fault = machine_translation.faults(setup).filter(item=task.pk).exists()
    return has_fault or bool(machine_translation.failure(setup))


def _newest(task: Task, setup: TranslationSetup) -> MachineTranslation | None:
    return machine_translation.written_by(setup.draft_model).filter(task=task).last()
