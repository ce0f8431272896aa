"""Left-to-right models that summarise chats and translate them, and their fine-tuning."""
