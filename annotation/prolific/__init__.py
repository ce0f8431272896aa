"""Paid participants from Prolific: how they come in, and the codes with which they go back."""

from annotation.prolific.exits import exit_for

__all__ = ["exit_for"]
