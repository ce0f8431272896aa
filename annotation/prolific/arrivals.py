"""Read the ids in a participant's study URL. Anyone can type them, unless the URL is signed."""

import re
from dataclasses import dataclass

from django.http import QueryDict

from annotation.prolific.refusals import OPEN_AGAIN, TurnedAway

PARAMETERS = ("PROLIFIC_PID", "STUDY_ID", "SESSION_ID")
TOKEN = "prolific_token"
# Prolific fills these in for each participant.
PLACEHOLDERS = "&".join(f"{name}={{{{%{name}%}}}}" for name in PARAMETERS)
ID = re.compile(r"[A-Za-z0-9_-]{1,64}")


@dataclass(frozen=True)
class Arrival:
    participant_id: str
    study_id: str
    session_id: str
    token: str
    address: str  # as participants see it, without the query
    parameters: dict[str, str]  # all but the token


def read(address: str, query: QueryDict) -> Arrival:
    parameters = {name: query.getlist(name)[-1] for name in query if name != TOKEN}
    ids = [parameters.get(name, "") for name in PARAMETERS]
    for name, value in zip(PARAMETERS, ids, strict=True):
        if not value or "{" in value:
            advice = f"Prolific fills in {name} when you open the study there. {OPEN_AGAIN}"
            raise TurnedAway("This address does not say who you are", advice, 400)
        if not ID.fullmatch(value):
            advice = f"Its {name} is not one that Prolific gives out. {OPEN_AGAIN}"
            raise TurnedAway("This address is damaged", advice, 400)
    participant_id, study_id, session_id = ids
    return Arrival(participant_id, study_id, session_id, query.get(TOKEN, ""), address, parameters)
