from annotation.kinds.admissibility import release
from annotation.kinds.rating import release as rating
from annotation.kinds.translation import release as translation
from annotation.releases.publication import Publication

PUBLICATIONS: dict[str, Publication] = {
    "admissibility": release.PUBLICATION,
    "rating": rating.PUBLICATION,
    "translation": translation.PUBLICATION,
}
