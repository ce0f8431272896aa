"""Multi-view summarising (Chen and Yang, 2020): BART reads a chat divided in two ways."""
