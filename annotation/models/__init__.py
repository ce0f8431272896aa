from annotation.models.answers import Flag, Judgment, Revision
from annotation.models.campaigns import Campaign, Member
from annotation.models.codemix import ChatEntities, Snapshot, TagCorrection, Tagging
from annotation.models.people import Credential, Person
from annotation.models.translations import (
    Brief,
    Comment,
    DraftBox,
    Review,
    Segment,
    Translation,
    TranslationSetup,
    Version,
)
from annotation.models.work import Assignment, Seat, Task

__all__ = [
    "Assignment",
    "Brief",
    "Campaign",
    "ChatEntities",
    "Comment",
    "Credential",
    "DraftBox",
    "Flag",
    "Judgment",
    "Member",
    "Person",
    "Review",
    "Revision",
    "Seat",
    "Segment",
    "Snapshot",
    "TagCorrection",
    "Tagging",
    "Task",
    "Translation",
    "TranslationSetup",
    "Version",
]
