from annotation.kinds.translation.pages import preparing, statistics, translations
from annotation.views.kind_pages import Pages

PAGES = Pages(
    results=translations.overview,
    tabs={"results": "Translations", "statistics": "Statistics"},
    routes=[preparing.routes, translations.routes, statistics.routes],
    keys={"submit": "Ctrl+Enter", "guidelines": "F1"},  # no letters, since in the editor those type
    context=preparing.context,
)
