"""The log of acts that change who works, what counts, or who may do what."""

from annotation import sql
from annotation.models import AuditEntry, Campaign, Member, Person


def record(
    action: str,
    *,
    by: Person | None,
    campaign: Campaign | None = None,
    member: Member | None = None,
    detail: str = "",
) -> None:
    """`action` comes before the member's name, as in "Excluded X". Keep names out of `detail`."""
    entry = AuditEntry(
        campaign=member.campaign if member else campaign,
        actor=by,
        action=action,
        member=member,
        detail=detail,
    )
    sql.insert(entry)


def actor_name(entry: AuditEntry) -> str:
    """If people act on themselves, show their name as a member, which may be a pseudonym."""
    if entry.member and entry.actor_id == entry.member.person_id:
        return entry.member.name
    return entry.actor.username if entry.actor else "Panch"
