"""The pages that all kinds share."""
