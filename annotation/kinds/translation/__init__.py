"""Translate an English chat and its summary, turn by turn, into a mix with another language."""
