"""Frozen data sets that others can check. docs/reference/releases.md describes them."""
