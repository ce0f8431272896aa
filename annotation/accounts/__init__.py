"""People, their credentials and roles, and what each may see."""
