"""The REST API. `routing`, `shapes`, `errors` and `schema` are its frame; the rest are routes."""
