"""What the kinds that compare systems share: the sample, the Systems page and their imports."""
