import gzip
import json
import subprocess
import sys
from email.message import EmailMessage
from io import BytesIO

import brotli
import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from tests.support.pages import article, paragraphs
from tests.support.runner import read_lines

LOGIN = "<title>Sign in</title><h1>Sign in</h1><form><input name=user><input type=password></form>"
HTML = [("Content-Type", "text/html; charset=utf-8")]


def printed(result):
    return [json.loads(line) for line in result.out.splitlines()]


def save(folder, pages):
    for name, body in pages.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(body.encode() if isinstance(body, str) else body)


def canonical(url):
    return f'<link rel="canonical" href="{url}">'


def warc(responses, zipped=True):
    buffer = BytesIO()
    writer = WARCWriter(buffer, gzip=zipped)
    writer.write_record(writer.create_warcinfo_record("other.warc", {"software": "another tool"}))
    for path, status, headers, body in responses:
        body = body.encode() if isinstance(body, str) else body
        http = StatusAndHeaders(status, headers, protocol="HTTP/1.1")
        url = f"https://mill.example{path}"
        writer.write_record(writer.create_warc_record(url, "response", BytesIO(body), len(body), http_headers=http))
    return buffer.getvalue()


def test_one_file_gives_its_record_and_touches_nothing(winnow, conforms):
    save(winnow.folder, {"a.html": article("a")})
    result = winnow.run("extract", "a.html", "--url", "mill.example/a?utm_source=x")
    (record,) = printed(result)
    conforms("record", [record])
    assert (record["url"], record["title"], result.err) == ("https://mill.example/a", "Notes on a", "")
    assert paragraphs("a")[-1] in record["text"]
    assert not winnow.data.exists()


def test_the_direct_way_needs_no_scrapy_and_agrees_with_it(winnow):
    save(winnow.folder, {"a.html": article("a")})
    winnow.env["PYTHONPROFILEIMPORTTIME"] = "1"
    direct = winnow.run("extract", "a.html")
    assert "scrapy" not in direct.err
    command = [sys.executable, "-m", "scrapy", "extract", "a.html"]
    env = winnow.env | {"SCRAPY_SETTINGS_MODULE": "crawler.settings"}
    assert subprocess.run(command, cwd=winnow.folder, env=env, capture_output=True, text=True).stdout == direct.out


def test_standard_input_takes_a_page_or_a_warc(winnow):
    save(winnow.folder, {"page": article("a"), "archive": warc([("/a", "200 OK", HTML, article("a"))])})
    for name in ("page", "archive"):
        with (winnow.folder / name).open("rb") as file:
            assert printed(winnow.run("extract", "-", stdin=file))[0]["title"] == "Notes on a"


def test_a_folder_as_people_save_it(winnow, conforms):
    mail = EmailMessage()
    mail.set_content(article("Mühle"), subtype="html", cte="quoted-printable")
    mail["Content-Location"] = "https://mill.example/single"
    pages = {
        "a.HTML": "<!-- saved from url=(0022)https://mill.example/a -->\n" + article("a"),
        "a_files/frame.html": article("advert"),
        "b.html.gz": gzip.compress(article("b", head=canonical("https://mill.example/b")).encode()),
        "c copy.html": article("b"),
        "deep/no-ending": article("d").encode("utf-8-sig"),
        "e.mhtml": b"From: <Saved by Blink>\n" + mail.as_bytes(),
        "empty.html": "",
        "logo.png": b"\x89PNG",
        "wall.html": LOGIN,
    }
    save(winnow.folder / "in", pages)
    result = winnow.run("extract", "in", "-o", "out/records.jsonl", "--refused", "refused.jsonl")
    records, refusals = (read_lines(winnow.folder / name) for name in ("out/records.jsonl", "refused.jsonl"))
    assert {record["title"]: record["url"] for record in records} == {
        "Notes on a": "https://mill.example/a",
        "Notes on b": "https://mill.example/b",
        "Notes on d": (winnow.folder / "in/deep/no-ending").as_uri(),
        "Notes on Mühle": "https://mill.example/single",
    }
    assert [refusal["reason"] for refusal in refusals] == ["duplicate", "thin", "login_wall"]
    assert "4 extracted, 3 refused" in result.err
    assert "Passed over: 1 " in result.err
    conforms("record", records)
    conforms("refusal", refusals)


def test_pages_that_claim_one_address_keep_their_own_records(winnow):
    save(
        winnow.folder / "in",
        {f"{name}.html": article(name, head=canonical("https://mill.example/x")) for name in "abc"},
    )
    assert len({record["id"] for record in printed(winnow.run("extract", "in"))}) == 3


def test_workers_keep_the_order_and_survive_a_page_that_kills_one(winnow):
    pages = {
        f"{number:02}.html": article(number, extra='<i class="fatal">x</i>' * (number == 20)) for number in range(50)
    }
    save(winnow.folder / "in", pages)
    recipe = '[[recipe]]\nhost = "*"\nfields.x = { select = ".fatal", processors = "fatal.stop" }'
    save(winnow.folder, {"r.toml": recipe, "fatal.py": "import os\ndef stop(element):\n    os._exit(1)\n"})
    result = winnow.run("extract", "in", "-j", "2", "-s", "WINNOW_RECIPES=r.toml")
    assert [record["title"] for record in printed(result)] == [f"Notes on {n}" for n in range(50) if n != 20]
    assert "1 unreadable" in result.err


@pytest.mark.parametrize("pack", [warc, lambda each: warc(each, False), lambda each: gzip.compress(warc(each, False))])
def test_another_tools_warc(winnow, pack):
    zipped = gzip.compress(article("b").encode())
    chunked = b"%x\r\n%s\r\n0\r\n\r\n" % (len(zipped), zipped)
    responses = [
        ("/a", "200 OK", [("Content-Type", "text/html; charset=cp1251")], article("Мельница").encode("cp1251")),
        ("/b", "200 OK", [*HTML, ("Content-Encoding", "gzip"), ("Transfer-Encoding", "chunked")], chunked),
        ("/c", "200 OK", [*HTML, ("Content-Encoding", "br")], brotli.compress(article("c").encode())),
        ("/old", "301 Moved", [("Location", "/a")], ""),
        ("/site.css", "200 OK", [("Content-Type", "text/css")], "p {}"),
        ("/gone", "404 Not Found", HTML, "<h1>Not found</h1>"),
    ]
    save(winnow.folder, {"other.warc.gz": pack(responses)})
    result = winnow.run("extract", "other.warc.gz")
    assert [record["title"] for record in printed(result)] == ["Notes on Мельница", "Notes on b", "Notes on c"]
    assert "3 extracted, 1 refused" in result.err


@pytest.mark.parametrize("zipped", [True, False])
def test_a_warc_cut_short_gives_its_whole_pages_and_says_so(winnow, zipped):
    save(winnow.folder, {"cut.warc": warc([(f"/{n}", "200 OK", HTML, article(n)) for n in "ab"], zipped)[:-300]})
    result = winnow.run("extract", "cut.warc", code=1)
    assert [record["title"] for record in printed(result)] == ["Notes on a"]
    assert "cut.warc is damaged" in result.err


def test_the_readabilipy_view(winnow):
    save(winnow.folder, {"a.html": article("a"), "wall.html": LOGIN})
    view = json.loads(winnow.run("extract", "a.html", "--format", "readabilipy", "-c", "-n").out)
    assert list(view) == ["title", "byline", "date", "content", "plain_content", "plain_text"]
    assert 'data-node-index="0"' in view["plain_content"]
    assert "data-content-digest" in view["plain_content"]
    assert len(printed(winnow.run("extract", "a.html", "wall.html", "--format", "readabilipy"))) == 2


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["missing.html"], "missing.html does not exist"),
        (["http://127.0.0.1:1/a"], "winnow capture"),
        (["a.html", "-o", "a.html"], "would overwrite"),
        (["a.html", "-c"], "go with --format readabilipy"),
        (["a.html", "--fromat", "text"], "unknown option --fromat"),
        (["a.html", "-s", "WINNOW_ENGINE=fast"], "WINNOW_ENGINE must be one of"),
        (["a.html", "-s", "WINNOW_RECIPES=none.toml"], "cannot read none.toml"),
        ([".", "--url", "mill.example"], "goes with one file"),
    ],
)
def test_a_mistake_is_one_line(winnow, words, message):
    save(winnow.folder, {"a.html": article("a")})
    (line,) = winnow.run("extract", *words, code=2).err.splitlines()
    assert message in line
