"""Back up a whole site to one file, which restores into either database and any later Panch."""
