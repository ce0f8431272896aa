"""Simulated votes, so that one person can see a results page. They measure nothing."""

import random
import re

from annotation import engine, members
from annotation.kinds.admissibility.kind import reveal
from annotation.models import Assignment, Campaign
from generation.models import Candidate

SLIP_RATE = 0.06
WORDS_FOR_THE_MAIN_IDEA = (3, 7)
STEM_LENGTH = 4


def fill(campaign: Campaign) -> None:
    """Each seat is answered by a rule of thumb with random slips, through the real engine."""
    rng = random.Random(0)
    for number in range(1, campaign.overlap + 1):
        member = members.add(campaign, f"simulated-{number}")
        while isinstance(assignment := engine.claim(member), Assignment):
            source = reveal(assignment)
            needed = random.Random(source).randint(*WORDS_FOR_THE_MAIN_IDEA)
            answers = [
                {"candidate": candidate.pk}
                | {
                    field: holds != (rng.random() < SLIP_RATE)
                    for field, holds in _rule_of_thumb(candidate.text, source, needed).items()
                }
                for candidate in Candidate.objects.filter(pk__in=assignment.shown_order).order_by(
                    "pk"
                )
            ]
            engine.submit(assignment, {"answers": answers})


def _rule_of_thumb(summary: str, source: str, needed: int) -> dict[str, bool]:
    stems, known = _stems(summary), set(_stems(source))
    return {
        "content": len(set(stems) & known) >= needed,
        "truthful": len(set(stems) - known) <= 1,
        "grammatical": len(set(stems)) == len(stems),
    }


def _stems(text: str) -> list[str]:
    return [word[:STEM_LENGTH] for word in re.findall(r"\w{3,}", text.casefold())]
