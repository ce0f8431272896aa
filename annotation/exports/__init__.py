"""A campaign's data as tables, for downloads, commands and releases."""
