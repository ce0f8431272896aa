from annotation.api.kind_routes import Api
from annotation.kinds.admissibility.api import (
    annotating,
    gold_proposals,
    results,
    selectors,
    tryouts,
)

API = Api(
    routes=[tryouts.routes, gold_proposals.routes, annotating.routes, selectors.routes],
    fields={"ShownTask": annotating.ShownSet, "ResultsQuery": results.Query},
    results=results.tables_of,
)
