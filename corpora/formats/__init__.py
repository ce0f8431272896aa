"""Files to records. Free of Django, so that the commands on files need no database."""
