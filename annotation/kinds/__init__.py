"""Task kinds: what differs between them, and nothing else."""

from annotation.kinds.admissibility.kind import Admissibility
from annotation.kinds.protocol import Kind
from annotation.kinds.rating.kind import RatingKind
from annotation.kinds.translation.kind import TranslationKind
from annotation.models import Campaign

KINDS: dict[str, Kind] = {
    "admissibility": Admissibility(),
    "translation": TranslationKind(),
    "rating": RatingKind(),
}


def of(campaign: Campaign) -> Kind:
    return KINDS[campaign.kind]
