"""What annotators and leads tell each other: flags, their answers, and notices."""
