"""Deploys this checkout to scrapyd, which is started first if it is to run here and does not."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urljoin, urlsplit

CHECKOUT = Path(__file__).resolve().parents[1]
HOME = Path("scrapyd-data")
PID_FILE, LOG_FILE = HOME / "scrapyd.pid", HOME / "scrapyd.log"
TIMEOUT = 120


class DeployError(Exception):
    """Its message names the cause, for a person."""


class Target:
    """A `[deploy]` or `[deploy:NAME]` section of scrapy.cfg."""

    def __init__(self, name: str) -> None:
        from scrapyd_client.utils import get_auth, get_config

        config, section = get_config(), "deploy" if name == "default" else f"deploy:{name}"
        if not config.has_section(section):
            raise DeployError(f"scrapy.cfg has no [{section}]")
        fields = dict(config["deploy"]) | dict(config[section])
        self.url, self.project = fields["url"], fields["project"]
        self.auth = get_auth(self.url, fields.get("username"), fields.get("password", ""))
        self.place = urlsplit(self.url).netloc.rpartition("@")[2]

    def answers(self) -> bool:
        import requests

        try:
            requests.get(self.url, timeout=TIMEOUT)
        except requests.ConnectionError:
            return False
        return True

    def post(self, action: str, version: str, **files: bytes) -> dict[str, Any]:
        import requests

        data = {"project": self.project, "version": version}
        reply = requests.post(urljoin(self.url, action), data, files=files, auth=self.auth, timeout=TIMEOUT)
        try:
            return dict(reply.json())
        except ValueError:
            raise DeployError(f"{self.place} answered {reply.status_code} {reply.reason}") from None


def start_scrapyd(target: Target, data: Path) -> None:
    from scrapyd.config import Config

    port = Config().getint("http_port")
    if target.place not in (f"127.0.0.1:{port}", f"localhost:{port}"):
        raise DeployError(f"nothing answers at {target.place}, and scrapyd.conf is for 127.0.0.1:{port}")
    HOME.mkdir(exist_ok=True)
    with LOG_FILE.open("ab") as log:
        daemon = subprocess.Popen(
            [sys.executable, "-m", "scrapyd", f"--pidfile={PID_FILE}"],
            env=os.environ | {"WINNOW_DIR": str(data)},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    deadline = time.monotonic() + TIMEOUT
    while not target.answers():
        if daemon.poll() is not None or time.monotonic() > deadline:
            daemon.terminate()
            raise DeployError(f"scrapyd did not start; see {LOG_FILE.absolute()}")
        time.sleep(0.1)
    print(f"Started scrapyd at {target.place}, with data in {data}. To stop it: kill {daemon.pid}")


def build_egg() -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        egg = Path(folder) / "winnow.egg"
        command = [sys.executable, "-m", "scrapyd_client.deploy", "--build-egg", str(egg), "--debug"]
        # With --debug it shows why a build failed, and leaves its build folder in TMPDIR.
        built = subprocess.run(command, env=os.environ | {"TMPDIR": folder}, capture_output=True, text=True)
        if built.returncode:
            raise DeployError(f"the egg could not be built:\n{built.stderr}")
        return egg.read_bytes()


def upload(target: Target, egg: bytes) -> None:
    version = str(int(time.time()))  # as scrapyd-deploy names them, so that the latest of either wins
    reply = target.post("addversion.json", version, egg=egg)
    if reply.get("status") != "ok" or not reply.get("spiders"):
        # scrapyd keeps a rejected egg, and would run it from now on.
        target.post("delversion.json", version)
        raise DeployError(f"scrapyd rejected the egg:\n{reply.get('message', 'it has no spiders')}")
    print(f"Deployed version {version} of {target.project}, with {reply['spiders']} spiders, to {target.place}.")


def main() -> None:
    parser = argparse.ArgumentParser("python -m deploy", description=__doc__)
    parser.add_argument("target", nargs="?", default="default", help="NAME, for [deploy:NAME] in scrapy.cfg")
    name = parser.parse_args().target
    data = Path(os.environ.get("WINNOW_DIR") or CHECKOUT / "winnow-data").expanduser().absolute()
    os.chdir(CHECKOUT)
    try:
        if not (find_spec("scrapyd") and find_spec("scrapyd_client")):
            raise DeployError("this needs the deploy extra; run: pip install '.[deploy]'")
        target, egg = Target(name), build_egg()
        if not target.answers():
            start_scrapyd(target, data)
        upload(target, egg)
    except (DeployError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
