"""What the drill does to a deployment. Each fault lasts for a `with` block."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass

from redis import Redis

from benchmarks.drill.stack import Stack


@dataclass(frozen=True)
class Fault:
    during: Callable[[Stack], AbstractContextManager[None]]
    # If not, annotators must notice nothing.
    stops_annotation: bool = False


def killed(*names: str) -> Callable[[Stack], AbstractContextManager[None]]:
    @contextmanager
    def during(stack: Stack) -> Iterator[None]:
        for name in names:
            stack.parts[name].kill()
        yield
        for name in names:
            stack.parts[name].start()

    return during


@contextmanager
def emptied(stack: Stack) -> Iterator[None]:
    with Redis.from_url(stack.redis.address) as server:
        server.flushall()
    yield


FAULTS = {
    "web": Fault(killed("web"), stops_annotation=True),
    "worker": Fault(killed("worker")),
    "sweeper": Fault(killed("sweeper")),
    "redis": Fault(killed("redis")),
    "redis-emptied": Fault(emptied),
    "redis-frozen": Fault(lambda stack: stack.redis.frozen()),
    "postgres": Fault(killed("postgres"), stops_annotation=True),
    "everything": Fault(
        killed("postgres", "redis", "web", "worker", "sweeper"), stops_annotation=True
    ),
}
