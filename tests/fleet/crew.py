"""Workers that each have a folder of their own, as on separate machines."""

import os
import signal
import threading
from contextlib import contextmanager

from tests.support.runner import Winnow, read_lines, wait_for

# Where and when a record was stored, which no two runs share.
INCIDENTAL = ("fetched_at", "raw")


def without_incidentals(record):
    return {name: value for name, value in record.items() if name not in INCIDENTAL}


def latest(*machines):
    """Each record's current version, by address."""
    lines = sorted((line for machine in machines for line in machine.lines()), key=lambda line: line["revision"])
    return {line["url"]: without_incidentals(line) for line in lines}


@contextmanager
def held(site, when=lambda hit: True):
    """Keeps the site from answering these requests until the block ends. Gives those that wait."""
    gate, waiting, reply_to = threading.Event(), [], site.reply_to

    def reply(hit):
        if when(hit):
            waiting.append(hit)
            gate.wait()
        return reply_to(hit)

    site.reply_to = reply
    try:
        yield waiting
    finally:
        site.reply_to = reply_to
        gate.set()


def kill(process):
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()


def finish(*processes, code=0):
    """What each wrote to its standard error."""
    errors = [process.communicate(timeout=200)[1] for process in processes]
    assert [process.returncode for process in processes] == [code] * len(processes), errors
    assert "Traceback" not in "".join(errors), errors
    return errors


class Fleet:
    def __init__(self, folder, redis):
        self.redis = redis
        self.machines = [Winnow(folder / f"machine-{number}") for number in range(3)]
        for machine in self.machines:
            machine.folder.mkdir()
            machine.env["WINNOW_REDIS_URL"] = redis.url

    def start(self, number, spider, *words, **given):
        """A worker signs its requests with its number."""
        machine = self.machines[number]
        defaults = {"USER_AGENT": f"worker-{number}", "CONCURRENT_REQUESTS": 2}
        return machine.start(*machine.crawl_words(spider, *words, **defaults | given))

    def start_together(self, site, count, spider, **given):
        with held(site):
            processes = [self.start(number, spider, **given) for number in range(count)]
            wait_for(lambda: self.size() == count or any(process.poll() is not None for process in processes))
        return processes

    def crawl(self, site, spider, count=2, **given):
        """The records that the crawl added."""
        before = self.lines()
        finish(*self.start_together(site, count, spider, **given))
        return [line for line in self.lines() if line not in before]

    def size(self):
        return len(self.redis.client.keys("winnow:worker:*"))

    def lines(self, kind="records"):
        return [line for machine in self.machines for line in machine.lines(kind)]

    def latest(self):
        return latest(*self.machines)

    def exported(self):
        machine = self.machines[0]
        machine.run("export", *(each.data for each in self.machines if each.data.exists()), "-o", "all.jsonl")
        return sorted(map(without_incidentals, read_lines(machine.folder / "all.jsonl")), key=lambda line: line["url"])
