"""A real redis-server on a free loopback port."""

import socket
import subprocess

from tests.support.runner import wait_for


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class RedisServer:
    PASSWORD = "harbour-key"

    def __init__(self, folder):
        from redis import Redis

        self.folder = folder
        self.port = free_port()
        self.url = f"redis://:{self.PASSWORD}@127.0.0.1:{self.port}/0"
        self.client = Redis.from_url(self.url)
        self.start()

    def start(self):
        options = {"bind": "127.0.0.1", "port": self.port, "requirepass": self.PASSWORD, "dir": self.folder, "save": ""}
        words = [str(word) for name, value in options.items() for word in (f"--{name}", value)]
        self.process = subprocess.Popen(["redis-server", *words], stdout=subprocess.DEVNULL)
        wait_for(self._answers)

    def _answers(self):
        from redis import RedisError

        assert self.process.poll() is None, "redis-server did not start"
        try:
            return self.client.ping()
        except RedisError:
            return False

    def stop(self):
        self.process.kill()
        self.process.wait()
