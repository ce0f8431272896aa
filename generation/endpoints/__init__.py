"""Language models behind an OpenAI-compatible server, which go by `endpoint:NAME`."""

PREFIX = "endpoint:"


def is_endpoint(model: str) -> bool:
    return model.startswith(PREFIX)
