"""Choose one of a source's candidates: by its length, or by its quality."""
