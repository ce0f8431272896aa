from annotation.api.kind_routes import Api
from annotation.kinds.rating.api import results
from annotation.kinds.systems import api as systems

API = Api(
    [results.routes, systems.routes],
    fields={"ResultsQuery": results.Query},
    results=results.tables_of,
)
