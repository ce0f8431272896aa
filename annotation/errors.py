from corpora.errors import Refusal


class Conflict(Refusal):
    """The request is well formed, but does not fit what has happened so far."""


class NotAllowed(Refusal):
    """This person may not do this."""


class NeedsConsent(NotAllowed):
    """This person may not work until they agree to the campaign's consent page."""
