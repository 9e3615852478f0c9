"""Headless Chromium, driven over a pipe so that no port is opened."""

import json
import os
import subprocess
from contextlib import contextmanager

FLAGS = (
    "--headless", "--no-sandbox", "--disable-gpu", "--remote-debugging-pipe", "--disable-background-networking",
    "--no-first-run", "--host-resolver-rules=MAP * ~NOTFOUND",
)  # fmt: skip


class Browser:
    def __init__(self, process):
        self.process, self.number, self.unread, self.session = process, 0, b"", {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)

    def call(self, method, **params):
        self.number += 1
        message = {"id": self.number, "method": method, "params": params} | self.session
        os.write(self.process.stdin.fileno(), json.dumps(message).encode() + b"\0")
        while True:
            while b"\0" not in self.unread:
                received = os.read(self.process.stdout.fileno(), 1 << 20)
                assert received, "Chromium has gone"
                self.unread += received
            reply, _, self.unread = self.unread.partition(b"\0")
            if (reply := json.loads(reply)).get("id") == self.number:
                return reply.get("result", {})

    def value(self, script):
        return self.call("Runtime.evaluate", expression=script, returnByValue=True).get("result", {}).get("value")


@contextmanager
def browser(chromium, profile):
    # Chromium reads commands from descriptor 3 and answers on 4.
    command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", chromium, *FLAGS, f"--user-data-dir={profile}"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            yield Browser(process)
        finally:
            process.terminate()
