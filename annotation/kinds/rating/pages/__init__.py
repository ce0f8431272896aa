from annotation.kinds.rating.pages import results
from annotation.kinds.systems import pages as systems
from annotation.views.kind_pages import Pages

PAGES = Pages(
    results=results.page,
    tabs={"results": "Comparison", "systems": "Systems", "sets": "Rated {plural}"},
    routes=[results.routes, *systems.ROUTES],
)
