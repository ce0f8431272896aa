"""Erase a person's identity, and keep their answers."""
