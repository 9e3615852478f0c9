"""Fixtures for real crawls: `site` is a loopback server, and `winnow` runs the command in a folder of its own."""

import os

import pytest
from hypothesis import settings

from tests.support.runner import Winnow
from tests.support.server import Server

os.environ.setdefault("TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS", "")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")


@pytest.fixture
def serve():
    """Starts servers, on 127.0.0.1 unless another loopback address is given."""
    servers = []

    def start(host="127.0.0.1", **options):
        servers.append(Server(host, **options))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture
def site(serve):
    return serve()


@pytest.fixture
def winnow(tmp_path):
    runner = Winnow(tmp_path)
    yield runner
    runner.kill_all()
