from annotation.kinds.rating.kind import RatingKind
from annotation.questions.types import Comment, Preference

OVERALL = Preference("overall", "Overall", "Which summary is better overall?")


class PreferenceKind(RatingKind):
    description = "people say which of two systems’ summaries is better"
    default_lease_minutes = 10
    default_questions = (OVERALL,)
    question_types = (Preference, Comment)
    sets_title = "Pairs"


KIND = PreferenceKind()
