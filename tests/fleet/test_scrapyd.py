"""A real scrapyd, started and given an egg from a copy of the tree by the documented command."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from urllib.parse import urlencode
from urllib.request import urlopen
from zipfile import ZipFile

import pytest

from tests.support.pages import article, awesome, section, slugs
from tests.support.redis_server import free_port
from tests.support.runner import ROOT, SETTINGS, Winnow, read_lines, wait_for
from tests.support.server import Reply
from tests.support.substack import Substack


class Node:
    def __init__(self, folder):
        self.checkout, self.port = folder / "checkout", free_port()
        for package in ("crawler", "pipelines", "spiders", "deploy"):
            shutil.copytree(ROOT / package, self.checkout / package, ignore=shutil.ignore_patterns("__pycache__"))
        for name in ("pyproject.toml", "README.md", "scrapy.cfg", "scrapyd.conf"):
            (self.checkout / name).write_text((ROOT / name).read_text().replace("6800", str(self.port)))
        self.data = folder / "data"
        # The real tree is on its path, ahead of the egg, as an installed Winnow would be.
        self.env = Winnow(folder).env | {"WINNOW_DIR": str(self.data)}

    def run(self, *words):
        command = [sys.executable, "-m", *words]
        return subprocess.run(command, cwd=self.checkout, env=self.env, capture_output=True, text=True, timeout=300)

    def ask(self, action, **fields):
        """A POST if there are fields."""
        body = urlencode({"project": "winnow"} | fields, doseq=True).encode() if fields else None
        with urlopen(f"http://127.0.0.1:{self.port}/{action}.json?project=winnow", body) as reply:
            return json.load(reply)

    def crawl(self, spider, *settings, **arguments):
        """The job's summary and its records."""
        settings += tuple(f"{name}={value}" for name, value in SETTINGS.items())
        job = self.ask("schedule", spider=spider, setting=settings, **arguments)["jobid"]
        wait_for(lambda: job in [each["id"] for each in self.ask("listjobs")["finished"]])
        (summary,) = self.data.glob(f"runs/*-{job}.json")
        return json.loads(summary.read_text()), read_lines(*self.data.glob(f"records/*-{job}.jsonl"))

    def stop(self):
        if (pid_file := self.checkout / "scrapyd-data" / "scrapyd.pid").exists():
            os.killpg(int(pid_file.read_text()), signal.SIGKILL)


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    node = Node(tmp_path_factory.mktemp("node"))
    try:
        started = node.run("deploy")
        assert started.returncode == 0, started.stderr
        assert "with 5 spiders" in started.stdout
        yield node
    finally:
        node.stop()


def test_the_same_crawl_twice_finds_only_the_new_post(node, site, tmp_path):
    publication = Substack(site, 4)
    summary, records = node.crawl("substack", url=site.url())
    assert summary["status"] == "finished"
    assert sorted(record["url"] for record in records) == sorted(publication.urls())
    added = publication.publish()
    feeds = json.dumps({f"{tmp_path}/%(_job)s.jsonl": {"format": "jsonlines"}})
    summary, records = node.crawl("substack", f"FEEDS={feeds}", url=site.url())
    assert [record["url"] for record in records] == [added]
    assert read_lines(tmp_path / f"{summary['job']}.jsonl") == records


def test_the_other_spiders_run(node, site, tmp_path):
    section(site, 3)
    site["/alone"], site["/list.md"] = article("alone"), Reply(awesome(slugs(12)), type="text/markdown")
    (tmp_path / "sources.toml").write_text(f'[[site]]\nurl = "{site.url("/blog/")}"')
    assert len(node.crawl("capture", url=site.url("/alone"))[1]) == 1
    assert len(node.crawl("awesome", url=site.url("/list.md"))[1]) == 12
    assert len(node.crawl("site", url=site.url("/blog/"), limit=2)[1]) == 2
    assert len(node.crawl("subscriptions", file=tmp_path / "sources.toml")[1]) == 1


def test_a_job_can_be_a_worker_of_a_fleet(node, site, redis):
    section(site, 3, "/shared")
    assert len(node.crawl("site", f"WINNOW_REDIS_URL={redis.url}", url=site.url("/shared/"))[1]) == 3
    assert redis.client.exists("winnow:state:record")


def test_a_job_that_cannot_start_leaves_a_summary(node, site):
    summary, _ = node.crawl("site", url=site.url(), limt=3)
    assert summary["status"] == "failed"
    assert "did you mean limit" in summary["errors"][0]


def test_only_a_redeploy_changes_behaviour(node, site):
    site["/story"] = article("deployed", extra='<p class="tide">The tide turned at six, and the boats came home.</p>')
    recipe = f'[[recipe]]\nhost = "127.0.0.1:{site.port}"\nremove = [".tide"]\n'
    (node.checkout / "crawler" / "recipes.toml").write_text(recipe)
    # The worker processes must run the egg's code too.
    with (node.checkout / "crawler" / "worker_process.py").open("a") as file:
        file.write("\nimport multiprocessing.process as p, os, pathlib\n")
        file.write("pathlib.Path(os.environ['WINNOW_DIR'], p.current_process().name).write_text(__file__)\n")
    node.data.mkdir(exist_ok=True)
    assert "The tide turned" in node.crawl("capture", url=site.url("/story"))[1][0]["text"]
    assert node.run("deploy").returncode == 0
    assert "The tide turned" not in node.crawl("capture", url=site.url("/story"))[1][0]["text"]
    assert ".egg" in next(node.data.glob("SpawnProcess*")).read_text()


def test_a_rejected_egg_fails_the_command_and_is_not_kept(node):
    versions = node.ask("listversions")["versions"]
    (broken := node.checkout / "spiders" / "broken.py").write_text("import no_such_library")
    rejected = node.run("deploy")
    broken.unlink()
    assert rejected.returncode == 1
    assert re.search("rejected the egg.*no_such_library", rejected.stderr, re.DOTALL)
    assert node.ask("listversions")["versions"] == versions


def test_scrapyd_deploy_works_too_and_packs_only_the_product(node):
    deployed = node.run("scrapyd_client.deploy")
    assert json.loads(deployed.stdout)["spiders"] == 5
    with ZipFile(max(node.checkout.glob("scrapyd-data/eggs/winnow/*.egg"))) as egg:
        assert {name.split("/")[0] for name in egg.namelist()} == {"EGG-INFO", "crawler", "pipelines", "spiders"}
