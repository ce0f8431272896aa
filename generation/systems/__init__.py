"""Systems that summarise a corpus's chats, and the scores of their summaries."""
