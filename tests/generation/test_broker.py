import gc

from generation import broker


def test_asking_the_embedded_broker_again_and_again_never_runs_out_of_connections():
    gc.disable()  # as good as off in a quiet sweeper
    try:
        assert all(broker.is_empty("unused") for _ in range(40))
    finally:
        gc.enable()
