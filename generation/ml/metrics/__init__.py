"""Automatic metrics for summaries, one a file. `measuring.measure` runs any of them by name."""
