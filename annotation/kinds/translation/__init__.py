"""Translate an English chat and its summary into Hindi-English, turn by turn."""
