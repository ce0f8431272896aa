"""Links that let people into a campaign, or give them rights over the site."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from annotation import audit
from annotation.accounts import admins, credentials, people, roles
from annotation.errors import Conflict, NotAllowed
from annotation.models import Campaign, Invite, Member, Person
from corpora.errors import Refusal

Role = Invite.Role
SITE_ROLES = [Role.LEAD, Role.ADMIN]
DEFAULT_DAYS, MAX_DAYS = 7, 90
DEFAULT_ANNOTATOR_USES, MAX_USES = 25, 10_000


@transaction.atomic
def create(
    campaign: Campaign | None,
    role: str,
    *,
    by: Person,
    days: int = DEFAULT_DAYS,
    uses: int | None = None,
) -> str:
    """Returns the link's path, which is not stored. With no campaign, it grants a site role."""
    if uses is None:
        uses = DEFAULT_ANNOTATOR_USES if role == Role.ANNOTATOR else 1
    if not (1 <= days <= MAX_DAYS and 1 <= uses <= MAX_USES):
        raise Refusal(f"an invite lasts 1 to {MAX_DAYS} days and has 1 to {MAX_USES:,} uses")
    if campaign:
        roles.check(campaign, role)
        if campaign.is_over:
            raise Conflict("this campaign is closed, so nobody can join it")
    elif role not in SITE_ROLES:
        raise Refusal(f"{role}s are invited to a campaign, not to the site")
    detail = f"{role}, for up to {uses:,}, lasting {days} {'day' if days == 1 else 'days'}"
    audit.record("Made an invite link", by=by, campaign=campaign, detail=detail)
    return _store(Invite(campaign=campaign, maker=by, role=role, max_uses=uses), days)


def new_set_up_path() -> str:
    """For the first admin. Whoever can read the server's output may claim the site."""
    if admins.current().exists():
        raise Conflict("the site has an admin already")
    return _store(Invite(role=Role.ADMIN, max_uses=1), DEFAULT_DAYS)


def made_for(campaign: Campaign | None) -> QuerySet[Invite]:
    made = Invite.objects.filter(campaign=campaign, maker__isnull=False)
    return made.select_related("campaign", "maker").order_by("-pk")


def find(secret: str) -> Invite | None:
    return Invite.objects.filter(digest=credentials.digest(secret)).first()


@transaction.atomic
def revoke(invite: Invite, *, by: Person) -> None:
    if Invite.objects.filter(pk=invite.pk, is_revoked=False).update(is_revoked=True):
        audit.record("Revoked an invite link", by=by, campaign=invite.campaign, detail=invite.role)


def obstacle(invite: Invite) -> str:
    """Why the link no longer works, or an empty string if it still does."""
    if invite.maker_id is None and admins.current().exists():
        return "the site has an admin already"
    if invite.is_revoked:
        return "it was revoked"
    if invite.uses >= invite.max_uses:
        return "it is used up"
    if invite.expires_at <= timezone.now():
        return "it has expired"
    if invite.campaign:
        if invite.campaign.is_over:
            return "the campaign is closed"
        if not roles.leads(invite.campaign).filter(person=invite.maker).exists():
            return "its maker is no longer a lead"
    elif invite.maker_id and not admins.current().filter(pk=invite.maker_id).exists():
        return "its maker is no longer an admin"
    return ""


def is_already_in(invite: Invite, person: Person) -> bool:
    """Whether the person already has what the invite gives. Refuses guests and ex-members."""
    if person.is_guest:
        raise NotAllowed("you came from Prolific, so sign out first and make an account to join")
    if invite.campaign is None:
        return person.is_admin or (invite.role == Role.LEAD and person.may_create_campaigns)
    member = invite.campaign.members.filter(person=person).first()
    if member and member.status != Member.Status.ACTIVE:
        raise NotAllowed("you were removed from this campaign, and only its lead can undo that")
    return member is not None


@transaction.atomic
def accept(invite: Invite, person: Person) -> None:
    """Registers the person if they are new. Someone who is in already stays as they are."""
    invite = _lock(invite)
    if person.pk:
        # Their other tab may be taking a different invite to the same campaign.
        person = Person.objects.select_for_update(no_key=True).get(pk=person.pk)
        if is_already_in(invite, person):
            return
    if reason := obstacle(invite):
        raise Conflict(f"this link no longer works: {reason}")
    if not person.pk:
        people.register(person)
    invite.uses += 1
    invite.save(update_fields=["uses"])
    if invite.campaign:
        member = invite.campaign.members.create(person=person, role=invite.role)
        detail = f"as {invite.role}, by an invite link"
        audit.record("Added", by=invite.maker, member=member, detail=detail)
    elif invite.role == Role.ADMIN:
        admins.set_admin(person, True, by=invite.maker)
    else:
        admins.set_creator(person, True, by=invite.maker)


def _lock(invite: Invite) -> Invite:
    """Each server start prints a new set-up link. Only one may be used, so all are locked."""
    same = Invite.objects.filter(**{"pk": invite.pk} if invite.maker_id else {"maker": None})
    locked = same.order_by("pk").select_for_update(no_key=True)
    return next(each for each in locked if each == invite)


def _store(invite: Invite, days: int) -> str:
    secret = credentials.new_secret()
    invite.digest = credentials.digest(secret)
    invite.expires_at = timezone.now() + timedelta(days=days)
    invite.save()
    return reverse("invite", args=[secret])
