"""The parts of `benchmarks/long_writes.py`."""
