"""People say which of two systems’ summaries of a source is better."""
