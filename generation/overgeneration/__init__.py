"""Generate a candidate summary of each length for a source, and select one of them."""
