"""Word completion: the counts that Panch ships, and the keys that it saves."""
