"""What the overview and the site's status say: who works, how fast, and what is in the way."""
