from collections.abc import Iterable


def majority(yes: int, no: int, *, needed: int) -> bool | None:
    """Undecided until all `needed` votes are in, and on a tie."""
    return None if yes + no < needed or yes == no else yes > no


def all_hold(verdicts: Iterable[bool | None]) -> bool | None:
    """One no settles it, however the undecided ones might fall."""
    seen = set(verdicts)
    if False in seen:
        return False
    return None if None in seen else True
