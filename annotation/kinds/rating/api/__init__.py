from annotation.api.kind_routes import Api
from annotation.kinds.rating.api import results, systems

API = Api([systems.routes], fields={"ResultsQuery": results.Query}, results=results.tables_of)
