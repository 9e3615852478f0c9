import os
import shutil

import pytest

from tests.fleet.crew import Fleet
from tests.support.redis_server import RedisServer


@pytest.fixture
def redis(tmp_path):
    if not shutil.which("redis-server"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("redis-server is not installed")
    server = RedisServer(tmp_path)
    yield server
    server.stop()


@pytest.fixture
def fleet(tmp_path, redis):
    fleet = Fleet(tmp_path, redis)
    yield fleet
    for machine in fleet.machines:
        machine.kill_all()
