"""Workers die, stop, join late and lose Redis, and every record is stored all the same."""

import json
import random
import signal
from itertools import pairwise

import pytest

from tests.fleet.crew import finish, held, kill, latest
from tests.support.pages import article, section
from tests.support.redis_server import free_port
from tests.support.runner import wait_for
from tests.support.server import Reply

LEASE = {"WINNOW_LEASE": 4}


def branching_site(site, count):
    """Most pages are linked from one other only, so a lost request loses all that is below it."""
    section(site, 5)
    for number in range(count):
        below = [child for child in (2 * number + 5, 2 * number + 6) if child < count]
        links = "".join(f'<p>Read <a href="/blog/post-{child}">part {child}</a> next.</p>' for child in below)
        site[f"/blog/post-{number}"] = article(number, extra=links)
    return site.url("/blog/")


def is_post(hit):
    return "/post-" in hit.path


def test_three_workers_with_one_killed_give_what_a_single_process_does(site, fleet, winnow):
    url = branching_site(site, 120)
    doomed = fleet.machines[0]
    with held(site, lambda hit: hit.headers["User-Agent"] == "worker-0" and doomed.lines()) as waiting:
        first, *others = fleet.start_together(site, 3, "site", url=url, DOWNLOAD_DELAY=0.02, **LEASE)
        wait_for(lambda: waiting)
        kill(first)
    finish(*others)
    assert len(site.asked(waiting[0].path)) >= 2
    winnow.crawl("site", url=url)
    assert len(winnow.lines()) == 120
    assert fleet.exported() == [record for _, record in sorted(latest(winnow).items())]


def test_kills_at_seeded_moments_lose_nothing(site, fleet):
    url, chance = branching_site(site, 150), random.Random(7)
    given = {"url": url, "WINNOW_LEASE": 2, "WINNOW_MAX_ATTEMPTS": 9}
    for number in (0, 1, 0, 2):
        moment = len(site.hits) + chance.randint(3, 30)
        worker = fleet.start(number, "site", **given)
        wait_for(lambda moment=moment: len(site.hits) >= moment)
        kill(worker)
    finish(fleet.start(1, "site", url=url))
    assert [record["url"] for record in fleet.exported()] == sorted(f"{url}post-{number}" for number in range(150))


def test_an_interrupted_worker_hands_over_to_one_that_joins_late(site, fleet):
    url = branching_site(site, 40)
    first = fleet.start(0, "site", url=url, DOWNLOAD_DELAY=0.3, WINNOW_LEASE=600)
    wait_for(fleet.lines)
    first.send_signal(signal.SIGINT)
    finish(first, code=130)
    finish(fleet.start(1, "site", url=url))
    assert len(fleet.lines()) == len(fleet.latest()) == len(site.asked("/blog/post")) == 40


def test_the_lock_is_held_only_while_its_worker_lives(site, fleet):
    site["/one"] = article("one")
    fleet.redis.client.mset({"winnow:lock": "other", "winnow:worker:other": "working"})
    worker = fleet.start(0, "capture", url=site.url("/one"))
    wait_for(lambda: fleet.redis.client.info("commandstats").get("cmdstat_exists", {"calls": 0})["calls"] > 20)
    assert not site.hits
    fleet.redis.client.delete("winnow:worker:other")
    finish(worker)
    assert fleet.lines()


def test_workers_may_share_a_folder(site, fleet):
    url = branching_site(site, 40)
    assert len(fleet.crawl(site, "site", url=url, WINNOW_DIR=fleet.machines[0].data)) == len(fleet.latest()) == 40


def test_a_request_that_kills_its_workers_is_given_up_alone(site, fleet, tmp_path):
    urls = [site.url(path) for path in section(site, 3)]
    (tmp_path / "urls.txt").write_text("\n".join(urls))
    given = {"urls": tmp_path / "urls.txt", "WINNOW_MAX_ATTEMPTS": 2, "CONCURRENT_REQUESTS": 8}
    for number, in_hand in enumerate((3, 1)):
        with held(site, is_post) as waiting:
            worker = fleet.start(number, "capture", WINNOW_LEASE=2, **given)
            wait_for(lambda in_hand=in_hand: len(waiting) == in_hand)
            kill(worker)
    finish(fleet.start(2, "capture", **given, **LEASE))
    (refusal,) = fleet.lines("refused")
    assert (refusal["url"], refusal["reason"]) == (site.url(waiting[0].path), "unreadable")
    assert "WINNOW_MAX_ATTEMPTS" in refusal["detail"]
    assert {*fleet.latest(), refusal["url"]} == set(urls)


def test_a_worker_taken_for_dead_stops_and_stores_nothing(site, fleet):
    url = branching_site(site, 20)
    with held(site, is_post) as waiting:
        sleeper = fleet.start(0, "site", url=url, WINNOW_LEASE=2)
        wait_for(lambda: waiting)
        sleeper.send_signal(signal.SIGSTOP)
    finish(fleet.start(1, "site", url=url, **LEASE))
    sleeper.send_signal(signal.SIGCONT)
    assert "WINNOW_LEASE" in finish(sleeper, code=1)[0]
    assert len(fleet.lines()) == 20


@pytest.mark.parametrize("robots", [False, True])
def test_a_hosts_delay_holds_for_the_whole_fleet(site, fleet, robots):
    section(site, 10)
    site["/robots.txt"] = Reply("User-agent: *\nCrawl-delay: 0.4" if robots else "", type="text/plain")
    fleet.crawl(site, "site", url=site.url("/blog/"), DOWNLOAD_DELAY=0 if robots else 0.4)
    hits = site.asked("/blog/post")
    assert len({hit.headers["User-Agent"] for hit in hits}) == 2
    # A busy machine can shorten one gap by lengthening the one before.
    assert sum(later.time - earlier.time for earlier, later in pairwise(hits)) > 0.4 * (len(hits) - 2)


def test_retry_after_pauses_the_other_workers_too(site, fleet):
    site["/busy"], site["/calm"] = Reply("", 429, headers={"Retry-After": 1000}), article("calm")
    fleet.machines[0].crawl("capture", url=site.url("/busy"), code=None)
    other = fleet.machines[1].crawl("capture", url=site.url("/calm"), code=1)
    assert "WINNOW_MAX_WAIT" in other.err
    assert not site.asked("/calm")


def test_workers_stop_when_redis_goes_and_rebuild_it_from_their_folders(site, fleet):
    url = branching_site(site, 40)
    with held(site, lambda hit: len(site.hits) > 25) as waiting:
        workers = fleet.start_together(site, 2, "site", url=url)
        wait_for(lambda: waiting and fleet.lines())
        fleet.redis.stop()
    for errors in finish(*workers, code=1):
        assert "cannot use Redis" in errors
        assert fleet.redis.PASSWORD not in errors
    stored = {record["url"] for record in fleet.lines()}
    fleet.redis.start()
    added = {record["url"] for record in fleet.crawl(site, "site", url=url)}
    assert not stored & added
    assert len(stored | added) == 40


def test_a_worker_stops_when_its_connection_breaks(site, fleet):
    with held(site) as waiting:
        worker = fleet.start(0, "capture", url=site.url())
        wait_for(lambda: waiting)
        fleet.redis.client.client_kill_filter(_type="normal", skipme=True)
    assert "cannot use Redis" in finish(worker, code=1)[0]


def test_a_redis_that_evicts_or_is_from_a_newer_winnow_is_refused(site, fleet):
    fleet.redis.client.set("winnow:format", 99)
    assert "newer Winnow" in fleet.machines[0].crawl("capture", url=site.url(), code=1).err
    fleet.redis.client.config_set("maxmemory", "1gb", "maxmemory-policy", "volatile-lru")
    assert "noeviction" in fleet.machines[0].crawl("capture", url=site.url(), code=1).err


def test_records_that_a_power_cut_took_are_captured_again(site, fleet):
    urls = [site.url(path) for path in section(site, 3)]
    first, second, _ = fleet.machines
    _, lost = first.capture(*urls[:2]).records
    second.capture(urls[2])
    log = next(first.data.glob("records/*"))
    log.write_bytes(log.read_bytes()[:-100])
    assert first.capture(*urls).changes == {lost["url"]: "new"}


def test_a_dry_run_reads_the_fleets_state_and_changes_nothing(site, fleet):
    site["/one"], site["/two"] = article("one"), article("two")
    fleet.machines[0].capture(site.url("/one"))
    changes = fleet.redis.client.info()["rdb_changes_since_last_save"]
    (fleet.machines[1].folder / "urls.txt").write_text(f"{site.url('/one')}\n{site.url('/two')}")
    assert "1 new, 0 changed, 1 unchanged" in fleet.machines[1].crawl("capture", urls="urls.txt", dry_run=1).err
    assert fleet.redis.client.info()["rdb_changes_since_last_save"] == changes
    assert not fleet.machines[1].data.exists()


def test_the_queue_holds_json_and_no_secret(site, fleet):
    section(site, 12)
    address = site.url("/blog/").replace("//", "//reader:letmein@")
    with held(site, is_post) as waiting:
        worker = fleet.start(0, "site", "-L", "DEBUG", url=address)
        wait_for(lambda: waiting)
        (queue,) = fleet.redis.client.keys("winnow:crawl:*:queue")
        entries = fleet.redis.client.zrange(queue, 0, -1)
    assert all(json.loads(entry.split(b" ", 4)[4]) for entry in entries)
    assert b"letmein" not in b"".join(entries) and b"Authorization" not in b"".join(entries)
    (errors,) = finish(worker)
    written = b"".join(path.read_bytes() for path in fleet.machines[0].data.rglob("*.json*"))
    assert fleet.redis.PASSWORD not in errors + written.decode()


@pytest.mark.parametrize(
    ("url", "code", "cause"),
    [
        ("redis://:letmein@127.0.0.1:{port}/0", 1, "cannot use Redis"),
        ("127.0.0.1:{port}", 2, "must be like redis://"),
        ("redis://127.0.0.1:{port}/letmein@127.0.0.1", 2, "percent-encoded"),
    ],
)
def test_a_bad_redis_address_is_one_line_without_its_password(site, winnow, url, code, cause):
    result = winnow.crawl("capture", url=site.url(), WINNOW_REDIS_URL=url.format(port=free_port()), code=code)
    (line,) = result.err.splitlines()
    assert cause in line
    assert "letmein" not in line


def test_only_a_fleet_needs_the_extra(site, winnow):
    (winnow.folder / "sitecustomize.py").write_text("import sys\nsys.modules.update(redis=None, scrapy_redis=None)")
    site["/one"] = article("one")
    assert winnow.capture(site.url("/one")).records
    result = winnow.crawl("capture", url=site.url(), WINNOW_REDIS_URL="redis://127.0.0.1:1", code=2)
    (line,) = result.err.splitlines()
    assert "redis extra" in line
