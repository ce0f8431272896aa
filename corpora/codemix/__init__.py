"""Language tags and code-mixing statistics, free of Django."""
