"""A lead corrects or withdraws a source, in one campaign and never in its corpus."""
