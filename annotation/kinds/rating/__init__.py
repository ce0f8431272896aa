"""Rating: people score several systems' summaries of one chat, from 1 to 5."""
