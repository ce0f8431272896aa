from annotation.errors import NotAllowed

RETURN_IT = "Please return your submission on Prolific."
OPEN_AGAIN = "Go back to Prolific and open the study again."


class TurnedAway(NotAllowed):
    """Why someone cannot come in, worded for the page that they see."""

    def __init__(self, title: str, advice: str, status: int = 403) -> None:
        super().__init__(f"{title}. {advice}")
        self.title, self.advice, self.status = title, advice, status


class WrongSubmission(TurnedAway):
    """A known participant's id came with another session id, which may be a guess at theirs."""
