"""Judge each candidate summary of a source on three yes-or-no questions."""
