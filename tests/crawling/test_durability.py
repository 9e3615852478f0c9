import gzip
import json
import os
import random
import resource
import signal
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest
from warcio.archiveiterator import ArchiveIterator

from tests.support.pages import article, awesome, section, slugs
from tests.support.runner import read_lines, wait_for
from tests.support.server import Reply


def archived(winnow):
    """Each archived reply's address and body, by file and offset."""
    found = {}
    for path in winnow.data.glob("raw/*.warc.gz"):
        assert path.stat().st_size == 0 or gzip.decompress(path.read_bytes())
        with path.open("rb") as file:
            records = ArchiveIterator(file, check_digests="raise")
            for record in records:
                page = record.rec_headers["WARC-Target-URI"], record.content_stream().read()
                found[f"raw/{path.name}", records.get_record_offset()] = page
    return found


def assert_each_once(winnow, site, paths):
    assert sorted(record["url"] for record in winnow.lines()) == sorted(map(site.url, paths))


def test_records_and_refusals_point_at_their_archived_bytes(site, winnow):
    section(site, 4)
    result = winnow.crawl("site", url=site.url("/blog/"))
    pages = archived(winnow)
    for line in result.records + result.refusals:
        url, body = pages[line["raw"]["file"], line["raw"]["offset"]]
        assert (url, body.decode()) == (line["url"], site.pages[url.removeprefix(site.origin)])


def test_the_archive_can_be_switched_off(site, winnow):
    site["/post"] = article("bare")
    assert winnow.capture(site.url("/post"), WINNOW_ARCHIVE=0).records[0]["raw"] is None
    assert not (winnow.data / "raw").exists()


def test_after_twenty_kills_the_same_command_finishes_the_job(site, winnow):
    paths = section(site, 420)
    words = winnow.crawl_words("site", "-o", "out.jsonl", url=site.url("/blog/"))
    chance = random.Random(5)

    def stored():
        return sum(path.read_bytes().count(b"\n") for path in winnow.data.glob("records/*"))

    for kill in range(20):
        target = stored() + chance.randint(1, 15)
        process = winnow.start(*words, stderr=subprocess.DEVNULL)
        if kill % 5 == 4:
            time.sleep(chance.uniform(0.2, 1.5))  # while it starts and repairs
        else:
            wait_for(lambda target=target, process=process: stored() >= target or process.poll() is not None)
            time.sleep(chance.uniform(0, 0.01))
        process.kill()
        process.communicate()  # returns only once the workers have gone too
    winnow.run(*words)

    assert_each_once(winnow, site, paths)
    records, pages = winnow.lines(), archived(winnow)
    assert {record["id"] for record in read_lines(winnow.folder / "out.jsonl")} == {record["id"] for record in records}
    assert all(pages[record["raw"]["file"], record["raw"]["offset"]][0] == record["url"] for record in records)
    assert winnow.lines("refused")
    assert not list(winnow.data.glob("active/*"))


def test_torn_tails_of_log_archive_and_feed_are_cut(site, winnow):
    paths = section(site, 4)
    words = winnow.crawl_words("site", "-o", "out.jsonl", url=site.url("/blog/"))
    run = winnow.run(*words).summary["run"]
    for path in (*winnow.data.glob("r*/*.jsonl"), *winnow.data.glob("raw/*"), winnow.folder / "out.jsonl"):
        path.write_bytes(path.read_bytes()[:-40])
    for duty in ("writing", "undelivered"):
        (winnow.data / "active" / f"{run}.{duty}").touch()
    (winnow.data / "state.sqlite").unlink()
    assert len(winnow.run(*words).records) == 1
    assert_each_once(winnow, site, paths)
    assert len({record["id"] for record in read_lines(winnow.folder / "out.jsonl")}) == 4
    assert len(archived(winnow)) == 9


def test_ctrl_c_stops_cleanly_even_in_a_long_pause(site, winnow):
    paths = section(site, 40)
    site[paths[10]] = Reply("", 429, headers={"Retry-After": 250})
    words = winnow.crawl_words("site", "-o", "out.jsonl", url=site.url("/blog/"))
    process = winnow.start(*words)
    wait_for(lambda: site.asked(paths[10]))
    os.killpg(process.pid, signal.SIGINT)
    _, err = process.communicate(timeout=120)
    assert process.returncode == 130
    assert "Interrupted" in err
    assert "Traceback" not in err
    assert read_lines(winnow.folder / "out.jsonl") == winnow.lines()

    site[paths[10]] = article("late")
    winnow.run(*words)
    assert_each_once(winnow, site, paths)


@pytest.mark.parametrize("room", [150_000, 400_000])
def test_a_full_disk_fails_with_its_cause_and_marks_nothing_unstored(site, winnow, room):
    paths = section(site, 120)
    words = winnow.crawl_words("site", url=site.url("/blog/"))
    result = winnow.run(*words, code=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    assert "error: cannot write" in result.err
    assert "Traceback" not in result.err
    winnow.run(*words)
    assert_each_once(winnow, site, paths)


@pytest.mark.parametrize("feed", ["/dev/full:jsonl", "taken/out.jsonl", "/dev/full:csv", "nowhere://out.jsonl"])
def test_an_unwritable_feed_fails_and_the_next_feed_gets_its_records(site, winnow, feed):
    if feed.startswith("/dev") and not Path("/dev/full").exists():
        pytest.skip("this system has no /dev/full")
    paths = section(site, 4)
    (winnow.folder / "taken").touch()
    assert "error: " in winnow.crawl("site", "-o", feed, url=site.url("/blog/"), code=1).err
    winnow.crawl("site", "-o", "out.jsonl", url=site.url("/blog/"))
    assert sorted(record["url"] for record in read_lines(winnow.folder / "out.jsonl")) == sorted(map(site.url, paths))


def test_a_json_feed_is_not_spoiled_by_appending(site, winnow):
    site["/post"] = article("json")
    winnow.crawl("capture", "-o", "out.json", url=site.url("/post"))
    assert "use -O" in winnow.crawl("capture", "-o", "out.json", url=site.url("/post"), code=1).err
    assert len(json.loads((winnow.folder / "out.json").read_bytes())) == 1


def test_a_failure_ends_the_run_while_requests_wait_for_a_slow_host(site, winnow):
    for path in section(site, 30)[1:]:
        site[path] = lambda hit: time.sleep(3) or article("slow")
    site["/blog/post-0"] = lambda hit: time.sleep(0.5) or article("quick")
    if not Path("/dev/full").exists():
        pytest.skip("this system has no /dev/full")
    assert "cannot write the feed" in winnow.crawl("site", "-o", "/dev/full:jsonl", url=site.url("/blog/"), code=1).err


def test_a_run_that_could_fetch_nothing_fails(site, winnow):
    assert "connection was refused" in winnow.capture("http://127.0.0.1:1/", code=1).err
    site["/down"] = Reply("", 503)
    assert "answered 503" in winnow.capture(site.url("/down"), code=1).err


def test_a_dead_or_stuck_worker_costs_one_page(site, winnow):
    (winnow.folder / "hostile.py").write_text(
        "import os, time\n"
        "from crawler.reading import read\n"
        "def misread(fetched, options):\n"
        "    if fetched.url.endswith('-1'): os._exit(1)\n"
        "    if fetched.url.endswith('-2'): time.sleep(600)\n"
        "    return read(fetched, options)\n"
    )
    (winnow.folder / "swap.py").write_text("import crawler.workers, hostile\ncrawler.workers.read = hostile.misread\n")
    paths = section(site, 8)
    result = winnow.crawl("site", url=site.url("/blog/"), SCRAPY_POET_DISCOVER="swap", WINNOW_PAGE_TIMEOUT=4)
    details = {refusal["url"]: refusal["detail"] for refusal in result.refusals}
    assert "died" in details[site.url(paths[1])]
    assert "stuck" in details[site.url(paths[2])]
    assert_each_once(winnow, site, [paths[0], *paths[3:]])


def test_crawls_at_once_neither_corrupt_nor_duplicate(site, winnow):
    paths = section(site, 150)
    site["/list.md"] = Reply(awesome(slugs(300)), type="text/plain")
    jobs = [("site", "/blog/"), ("site", "/blog/"), ("awesome", "/list.md"), ("awesome", "/list.md")]
    processes = [
        winnow.start(*winnow.crawl_words(spider, "-o", f"{number}.jsonl", "-L", "ERROR", url=site.url(path)))
        for number, (spider, path) in enumerate(jobs)
    ]
    for process in processes:
        _, err = process.communicate(timeout=300)
        assert process.returncode == 0, err
    expected = sorted([*map(site.url, paths), *(f"https://github.com/{slug}" for slug in slugs(300))])
    assert sorted(record["url"] for record in winnow.lines()) == expected
    assert sorted(record["url"] for record in read_lines(*winnow.folder.glob("*.jsonl"))) == expected


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(b"not a database" * 100)])
def test_lost_state_is_rebuilt_from_the_records(site, winnow, damage):
    paths = section(site, 4)
    winnow.crawl("site", url=site.url("/blog/"))
    site[paths[0]] = article("second version")
    winnow.crawl("site", url=site.url("/blog/"))
    damage(winnow.data / "state.sqlite")
    site["/copy"] = site.pages[paths[1]]
    assert winnow.crawl("site", url=site.url("/blog/")).records == []
    assert winnow.capture(site.url("/copy")).reason_counts == {"duplicate": 1}


def test_records_that_were_deleted_are_captured_again(site, winnow):
    site["/post"] = article("deleted")
    Path(winnow.capture(site.url("/post")).summary["files"]["records"]).unlink()
    assert winnow.capture(site.url("/post")).changes == {site.url("/post"): "new"}


def test_newer_formats_are_refused(site, winnow):
    site["/post"] = article("future")
    (record,) = winnow.capture(site.url("/post")).records
    future = winnow.data / "records" / "future.jsonl"
    future.write_text(json.dumps(record | {"schema": 99}) + "\n")
    (line,) = winnow.capture(site.url("/post"), code=1).err.splitlines()
    assert "format 99, from a newer Winnow" in line

    future.unlink()
    with closing(sqlite3.connect(winnow.data / "state.sqlite")) as state:
        state.execute("PRAGMA user_version = 98")
    assert "format 98, from a newer Winnow" in winnow.capture(site.url("/post"), code=1).err
