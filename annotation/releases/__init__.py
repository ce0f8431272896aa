"""Frozen data sets that others can check. docs/leads/releases.md describes the folder."""
