from annotation.kinds.systems.pages import listing, prompts

ROUTES = [listing.routes, prompts.routes]
