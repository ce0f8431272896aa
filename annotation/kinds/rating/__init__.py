"""Rating: people answer questions about several systems' summaries of one text."""
