"""The team's finished translations of turns that are like a chat's."""

from collections.abc import Sequence

from annotation.kinds.translation import turn_pairs
from annotation.models import Campaign

LATEST_CHATS = 1000
MIN_SIMILARITY = 55  # of 100
MAX_EXAMPLES = 20


class SimilarTurns:
    def __init__(self, campaign: Campaign) -> None:
        from rapidfuzz import utils  # here, since only a worker needs its memory

        self.turns = turn_pairs.of_latest(turn_pairs.finished(campaign), LATEST_CHATS)
        self.english = [utils.default_process(english) for _, english, _ in self.turns]

    def of(self, task: int, texts: Sequence[str]) -> list[tuple[str, str]]:
        """The closest to each text, best first. A chat's own translations are left out."""
        from rapidfuzz import fuzz, process, utils

        others = {at: one for at, one in enumerate(self.english) if self.turns[at][0] != task}
        closest = (
            process.extractOne(plain, others, scorer=fuzz.ratio, score_cutoff=MIN_SIMILARITY)
            for plain in filter(None, map(utils.default_process, texts))
        )
        ranked = sorted(filter(None, closest), key=lambda match: -match[1])
        return list(dict.fromkeys(self.turns[at][1:] for _, _, at in ranked))[:MAX_EXAMPLES]
