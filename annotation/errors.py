from corpora.errors import Refusal


class Conflict(Refusal):
    """The request is well formed, but does not fit what has happened so far."""


class QuestionsChanged(Conflict):
    """What was sent was made for questions that the campaign no longer asks."""

    def __init__(self) -> None:
        super().__init__("The questions have changed meanwhile, so this was not stored.")


class NotAllowed(Refusal):
    """This person may not do this."""


class NeedsConsent(NotAllowed):
    """This person may not work until they agree to the campaign's consent page."""
