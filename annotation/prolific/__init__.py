"""Paid participants from Prolific: how they come in, and the codes with which they go back."""
