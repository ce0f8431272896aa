"""What the kinds share that ask questions about candidates: admissibility and rating."""
