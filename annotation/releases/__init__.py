"""Frozen data sets that others can check. docs/releases.md describes the folder."""
