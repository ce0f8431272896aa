"""The parts of `benchmarks.annotation`."""
