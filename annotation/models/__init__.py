from annotation.models.answers import Flag, Judgment, Revision
from annotation.models.campaigns import Campaign, Member
from annotation.models.people import Credential, Person
from annotation.models.work import Assignment, Seat, Task

__all__ = [
    "Assignment",
    "Campaign",
    "Credential",
    "Flag",
    "Judgment",
    "Member",
    "Person",
    "Revision",
    "Seat",
    "Task",
]
