"""Quality control: gold, each annotator's record, exclusion and adjudication."""
