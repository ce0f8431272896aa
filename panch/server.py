"""Everything on one machine: the web server, the workers and the sweeper."""

import threading

from django.conf import settings
from waitress.server import create_server

from corpora.errors import Refusal
from panch import home, sweeper, workers

HOST = "127.0.0.1"
THREADS = 8


class Server:
    def __init__(self, port: int) -> None:
        """Takes the port at once, so that a busy one is refused before anything starts."""
        from panch.wsgi import application  # here, since building it creates the data folder

        try:
            self.web = create_server(
                application,
                host=HOST,
                port=port,
                threads=THREADS,
                connection_limit=1000,
                clear_untrusted_proxy_headers=not settings.PROXIES,
            )
        except OSError as error:
            raise Refusal(
                f"cannot use port {port}: {error.strerror}; try another --port"
            ) from error
        self.address = f"http://{HOST}:{getattr(self.web, 'effective_port', port)}"
        home.remember_address(self.address)

    def run(self) -> None:
        """Serve until interrupted."""
        threading.Thread(target=self.web.run, daemon=True).start()
        trainer = workers.LocalTrainer()
        try:
            with workers.LocalWorker() as worker:
                sweeper.run(worker.keep_alive, trainer.follow_queue)
        except KeyboardInterrupt:
            trainer.stop()
            self.web.task_dispatcher.shutdown()
