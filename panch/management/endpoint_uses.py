"""What a command says of its use of an endpoint."""

from generation.endpoints import uses
from generation.models import EndpointUse
from panch.management.base import PanchCommand


def tell(command: PanchCommand, use: EndpointUse | None) -> None:
    """Its usage, and every fault by id."""
    if use is None:
        return
    use.refresh_from_db()
    command.tell(f"Requests: {use.requests:,}. Tokens: {use.tokens:,}.")
    for cause, ids in uses.faults(use).items():
        command.tell(f"For {len(ids):,} id{'s' * (len(ids) > 1)}, {cause}: {', '.join(ids)}")
