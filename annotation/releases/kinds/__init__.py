from annotation.releases.kinds import admissibility, rating, translation
from annotation.releases.publication import Publication

PUBLICATIONS: dict[str, Publication] = {
    "admissibility": admissibility.PUBLICATION,
    "rating": rating.PUBLICATION,
    "translation": translation.PUBLICATION,
}
