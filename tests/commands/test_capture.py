import os
import signal
from contextlib import contextmanager

import pytest

from tests.support.pages import article
from tests.support.runner import read_lines
from tests.support.substack import Substack

pty = pytest.importorskip("pty")


@contextmanager
def terminal(winnow, *words):
    """Gives the process, a function that reads the screen up to some text, and one that types."""
    ours, theirs = pty.openpty()
    process = winnow.start(*words, stdin=theirs, stdout=theirs, stderr=theirs)
    os.close(theirs)

    def read_until(text):
        screen = b""
        while text.encode() not in screen:
            screen += os.read(ours, 1)
        return screen.decode()

    try:
        yield process, read_until, lambda text: os.write(ours, text.encode())
    finally:
        os.close(ours)


def test_several_addresses_and_a_feed(site, winnow, quick, conforms):
    site["/a"], site["/b"] = article("a"), article("b")
    result = winnow.run("capture", site.url("/a"), "-o", "out.jsonl", site.url("/b"), site.url("/c"), *quick)
    assert result.urls == [site.url("/a"), site.url("/b")]
    conforms("record", read_lines(winnow.folder / "out.jsonl"))
    conforms("refusal", result.refusals)


def test_without_a_terminal_a_substack_gives_its_newest_ten_and_says_so(site, winnow, quick):
    substack = Substack(site, 30)
    result = winnow.run("capture", site.url(), *quick)
    assert result.urls == sorted(substack.urls()[:10])
    assert "newest 10" in result.err
    assert "--limit" in result.err


def test_a_terminal_picks_from_a_list(site, winnow, quick):
    Substack(site, 9)
    with terminal(winnow, "capture", site.url(), *quick) as (process, read_until, type_in):
        assert "Notes on letter-7" in read_until("Capture which?")
        type_in("12\n")
        read_until("ends at 9")
        type_in("1, 3\n")
        read_until("Records:")
        assert process.wait() == 0
    assert sorted(record["url"] for record in winnow.lines()) == [site.url(f"/p/letter-{n}") for n in (7, 9)]


def test_ctrl_c_at_the_prompt_stops_cleanly(site, winnow, quick):
    Substack(site, 9)
    with terminal(winnow, "capture", site.url(), *quick) as (process, read_until, _):
        read_until("Capture which?")
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in read_until("Interrupted")
        assert process.wait() == 130


@pytest.mark.parametrize("command", ["capture", "extract", "explain", "report", "export"])
def test_help_imports_nothing_heavy(winnow, command):
    winnow.env["PYTHONPROFILEIMPORTTIME"] = "1"
    result = winnow.run(command, "--help")
    assert f"winnow {command}" in result.out
    assert not [name for name in ("numpy", "crawler.stages", "warcio", "trafilatura") if name in result.err]
