from annotation.api.kind_routes import Api
from annotation.kinds.admissibility.api import gold_proposals, results, selectors, tryouts

API = Api(
    routes=[tryouts.routes, gold_proposals.routes, selectors.routes],
    fields={"ResultsQuery": results.Query},
    results=results.tables_of,
)
