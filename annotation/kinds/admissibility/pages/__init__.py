from annotation.kinds.admissibility.pages import gold_proposals, results, selectors, tryouts
from annotation.views.kind_pages import SET_TABS, Pages

PAGES = Pages(
    results=results.page,
    tabs=SET_TABS | {"tryouts": "Try the generator"},
    routes=[gold_proposals.routes, selectors.routes, tryouts.routes],
)
