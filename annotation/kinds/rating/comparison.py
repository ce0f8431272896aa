"""A corpus's systems and a campaign's ratings, read from the database for the tables."""

from collections.abc import Sequence
from functools import cached_property

from annotation.kinds.rating import measures
from annotation.kinds.rating.cuts import Cuts
from annotation.kinds.rating.measures import Ratings
from annotation.kinds.rating.tables import Tables
from annotation.models import Assignment, Campaign
from corpora.models import Corpus
from generation.ml.metrics import catalog


class Comparison(Tables):
    """Compares a corpus's systems, by a campaign's ratings too if one is given."""

    marks_best = True

    def __init__(
        self, corpus: Corpus, campaign: Campaign | None = None, *, only: Sequence[str] = ()
    ) -> None:
        """`only` keeps some of the metrics, by their keys."""
        super().__init__(
            list(corpus.systems.order_by("pk")),
            measures.of_metrics(corpus, without=campaign.withdrawn if campaign else ()),
            Ratings.of(campaign) if campaign else None,
            is_simulated=bool(campaign and campaign.is_simulated),
            cuts=Cuts.of(corpus),
            material=campaign.material if campaign else corpus.material(),
            language=corpus.language,
        )
        self.corpus, self.campaign = corpus, campaign
        keys = [column for key in only for column in catalog.COLUMNS.get(key, [key])]
        self.metrics = [measures.named(self.all_metrics, key) for key in keys] or self.all_metrics

    @cached_property
    def awaited(self) -> int:
        """How many answers the campaign still waits for. A closed one waits for none."""
        if not self.campaign or self.campaign.is_over:
            return 0
        return self.campaign.seats.exclude(assignment__state=Assignment.State.SUBMITTED).count()
