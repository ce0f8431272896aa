"""Hindi-English language tags and code-mixing statistics, free of Django."""
