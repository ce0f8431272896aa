class Refusal(Exception):
    """A request that breaks one of Panch's rules. The message is written for the user."""
