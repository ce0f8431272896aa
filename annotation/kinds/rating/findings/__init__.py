"""What a comparison shows, in sentences and pictures: the top of the Comparison page."""
