"""Question types, the store of answers, and how votes are read and counted."""
