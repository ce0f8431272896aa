"""Let a participant in, or back in. Their account is for this campaign's tasks and no more."""

import secrets
from collections.abc import Collection
from hmac import compare_digest
from typing import cast

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.db.models import Q

from annotation import audit, kinds, sql
from annotation.accounts import credentials
from annotation.accounts.erasure.fingerprints import Fingerprints
from annotation.engine import locks
from annotation.models import Campaign, Member, Participant, Person, ProlificStudy
from annotation.prolific.arrivals import Arrival
from annotation.prolific.places import places_left
from annotation.prolific.refusals import RETURN_IT, TurnedAway, WrongSubmission

ASK = "If that seems wrong, message the researcher on Prolific."
STUDY = """
    SELECT {columns} FROM annotation_prolificstudy AS prolificstudy
    JOIN annotation_campaign AS campaign ON campaign.id = prolificstudy.campaign_id"""
# A database from Panch 0.1.0 may hold the id in several spellings.
KNOWN = """
    SELECT {columns} FROM annotation_participant AS participant
    JOIN annotation_member AS member ON member.id = participant.member_id
    WHERE campaign_id = %(campaign)s AND origin = 'prolific' AND LOWER(outside_id) = LOWER(%(id)s)
    ORDER BY outside_id = %(id)s DESC, participant.id LIMIT 1"""
FREE_SEAT = """
    SELECT 1 FROM annotation_seat
    WHERE campaign_id = %(campaign)s AND state IN ('new', 'reopened') ORDER BY state, position
    LIMIT 1"""
ANY_ERASED = "SELECT 1 FROM annotation_erasedname WHERE campaign_id = %(campaign)s LIMIT 1"


def study_at(key: str) -> ProlificStudy | None:
    return _study('prolificstudy."key" = %(key)s', key=key)


def enter(
    study: ProlificStudy,
    arrival: Arrival,
    *,
    signed_in: int | None = None,
    entered_as: Collection[str] = (),
) -> Member:
    """`signed_in` is the id of the person whose login this browser has, if any.

    `entered_as` has the pseudonyms of the participants who have used this browser.
    """
    if study.study_id and arrival.study_id != study.study_id:
        raise TurnedAway("This address is for another study", ASK)
    is_signed = _needs_signature(study, arrival, signed_in)
    if is_signed:  # before the lock, since it may wait for Prolific's keys
        from annotation.prolific import signatures  # here, since its libraries take 9 MB

        signatures.verify(arrival, workspace_id=study.workspace_id)
    with transaction.atomic():
        # One at a time, so that a double click makes one member and the cap holds.
        locked = _study("prolificstudy.id = %(id)s" + locks.clause("prolificstudy"), id=study.pk)
        study = cast(ProlificStudy, locked)
        known = _known(study, arrival)
        if (signed_in or entered_as) and not (study.requires_signature or is_signed):
            _refuse_second_participant(
                study, known, Q(person=signed_in) | Q(pseudonym__in=entered_as)
            )
        if known:
            return _resume(known, arrival, is_signed=is_signed)
        if refusal := why_closed_to_newcomers(study):
            raise refusal
        return enrol(study.campaign, arrival.participant_id, arrival.session_id, arrival.study_id)


def why_closed_to_newcomers(study: ProlificStudy) -> TurnedAway | None:
    campaign = study.campaign
    later = "Try again later, or return your submission on Prolific."
    if campaign.is_over:
        return TurnedAway("This study has closed", RETURN_IT)
    if not study.is_on:
        return TurnedAway("This study takes no new participants", RETURN_IT)
    if campaign.state == Campaign.State.UNLAUNCHED:
        return TurnedAway("This study has not started yet", later)
    if campaign.state == Campaign.State.PAUSED:
        return TurnedAway("This study is paused", later)
    if study.max_participants is not None and not places_left([campaign]).get(campaign.pk):
        return TurnedAway("This study is full", f"All its places are taken. {RETURN_IT}")
    has_free_seats = sql.first(FREE_SEAT, campaign=campaign.pk)
    if not has_free_seats and not kinds.of(campaign).is_preparing(campaign):
        return TurnedAway("This study is full", f"Others have taken all its tasks. {RETURN_IT}")
    return None


@transaction.atomic(savepoint=False)
def enrol(campaign: Campaign, participant_id: str, session_id: str, study_id: str = "") -> Member:
    if sql.first(ANY_ERASED, campaign=campaign.pk) and Fingerprints(campaign).knows(participant_id):
        raise TurnedAway("You have already taken part in this study", RETURN_IT)
    # The username is random, so the id cannot clash with an account or leak where usernames show.
    username = f"participant-{secrets.token_hex(8)}"
    person = sql.insert(Person(username=username, password=make_password(None)))
    known_as = {"origin": Member.Origin.PROLIFIC, "outside_id": participant_id}
    member = sql.insert(Member(campaign=campaign, person=person, **known_as))
    sql.insert(Participant(member=member, session_id=session_id, study_id=study_id))
    audit.record("Let in from Prolific", by=None, member=member)
    return member


def farewell(participant: Participant) -> TurnedAway:
    """The refusal for a removed participant. It includes any completion code that they earned."""
    code = participant.code
    advice = f"Your completion code is {code}." if code else "There is no completion code for this."
    return TurnedAway("You can no longer take part in this study", f"{advice} {ASK}")


def _study(condition: str, **values: object) -> ProlificStudy | None:
    if not (row := sql.first(f"{STUDY} WHERE {condition}", ProlificStudy, Campaign, **values)):
        return None
    study: ProlificStudy = row[0]
    study.campaign = row[1]
    return study


def _known(study: ProlificStudy, arrival: Arrival) -> Participant | None:
    row = sql.first(KNOWN, Participant, campaign=study.campaign_id, id=arrival.participant_id)
    return cast(Participant, row[0]) if row else None


def _refuse_second_participant(
    study: ProlificStudy, known: Participant | None, in_browser: Q
) -> None:
    """One participant per browser, or someone could fill a task's seats under made-up ids."""
    here = study.campaign.members.filter(in_browser, origin=Member.Origin.PROLIFIC)
    if here.exists() and not (known and here.filter(pk=known.member_id).exists()):
        advice = f"Each person may take part once, and from a browser of their own. {ASK}"
        raise TurnedAway("Another participant has used this browser for this study", advice)


def _needs_signature(study: ProlificStudy, arrival: Arrival, signed_in: int | None) -> bool:
    if not (study.requires_signature or arrival.token):
        return False
    known = _known(study, arrival)
    if known and not compare_digest(known.session_id, arrival.session_id):
        return True
    # Someone who is signed in may reload after the token's two minutes, so needs no signature.
    return study.requires_signature and not (known and known.member.person_id == signed_in)


def _resume(participant: Participant, arrival: Arrival, *, is_signed: bool) -> Member:
    member = participant.member
    is_same_submission = compare_digest(participant.session_id, arrival.session_id)
    if not (is_same_submission or is_signed):
        advice = f"It began under another submission, whose address alone opens it. {ASK}"
        raise WrongSubmission("You have already joined this study", advice)
    if member.status != Member.Status.ACTIVE or not member.person.is_active:
        raise farewell(participant)
    if _has_other_rights(member):
        raise TurnedAway("This account cannot be opened from Prolific", ASK)
    if not is_same_submission:
        if participant.outcome not in ("", Participant.Outcome.NO_WORK):
            # Otherwise one piece of work would earn a code for each submission.
            raise TurnedAway("You have already taken part in this study", RETURN_IT)
        participant.session_id, participant.study_id = arrival.session_id, arrival.study_id
        participant.save(update_fields=["session_id", "study_id"])
        credentials.revoke_all(member.person)  # whoever typed this id before is signed out
    return member


def _has_other_rights(member: Member) -> bool:
    """No page gives a participant these rights, but someone may have edited the database."""
    person = member.person
    return (
        person.is_admin
        or person.may_create_campaigns
        or person.has_usable_password()
        or person.memberships.exclude(pk=member.pk).exists()
    )
