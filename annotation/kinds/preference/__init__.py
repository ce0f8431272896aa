"""People say which of two summaries of a source is better."""
