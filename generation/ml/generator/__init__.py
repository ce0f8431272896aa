"""The confidence-driven generator: its decoder and its training."""
