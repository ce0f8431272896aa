from annotation.models.answers import Flag, Judgment, Rating, Revision
from annotation.models.campaigns import Campaign, Guideline, Member
from annotation.models.codemix import ChatEntities, Snapshot, TagCorrection, Tagging
from annotation.models.drafts import Edit
from annotation.models.erasure import ErasedName
from annotation.models.joining import Consent, Invite
from annotation.models.people import Credential, Person
from annotation.models.prolific import Participant, ProlificStudy
from annotation.models.quality import Adjudication, AuditEntry, GoldAnswer, GoldReason, Ruling
from annotation.models.ratings import Lineup
from annotation.models.releases import Release, ReleasePart
from annotation.models.selectors import FittedSelector, GoldDraft, Tryout
from annotation.models.translations import (
    Brief,
    Comment,
    Review,
    Segment,
    Translation,
    TranslationSetup,
    Version,
)
from annotation.models.uploads import Upload, UploadFile
from annotation.models.work import Assignment, Seat, Task

__all__ = [
    "Adjudication",
    "Assignment",
    "AuditEntry",
    "Brief",
    "Campaign",
    "ChatEntities",
    "Comment",
    "Consent",
    "Credential",
    "Edit",
    "ErasedName",
    "FittedSelector",
    "Flag",
    "GoldAnswer",
    "GoldDraft",
    "GoldReason",
    "Guideline",
    "Invite",
    "Judgment",
    "Lineup",
    "Member",
    "Participant",
    "Person",
    "ProlificStudy",
    "Rating",
    "Release",
    "ReleasePart",
    "Review",
    "Revision",
    "Ruling",
    "Seat",
    "Segment",
    "Snapshot",
    "TagCorrection",
    "Tagging",
    "Task",
    "Translation",
    "TranslationSetup",
    "Tryout",
    "Upload",
    "UploadFile",
    "Version",
]
