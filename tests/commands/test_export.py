import json

import pytest
import yaml

from tests.commands.folders import record, write_log
from tests.support.runner import read_lines


def exported(winnow, *words):
    return [json.loads(line) for line in winnow.run("export", *words).out.splitlines()]


def test_each_record_once_in_its_current_version(winnow):
    one, two = winnow.folder / "one", winnow.folder / "two"
    write_log(
        one, "records", "1", [record("a", revision=3), record("b"), record("gone"), record("repo", sources=["x"])]
    )
    write_log(two, "records", "2", [record("a", revision=2), record("gone", revision=2, change="removed")])
    write_log(two, "records", "0", [record("b", fetched_at="2030-01-01T00:00:00Z", title="Later")])
    write_log(two, "sources", "2", [{"schema": 1, "id": record("repo")["id"], "revision": 2, "sources": ["x", "y"]}])
    with (two / "records/2.jsonl").open("a") as log:
        log.write('{"schema": 1, "id": "torn')
    found = {each["url"].rpartition("/")[2]: each for each in exported(winnow, one, two)}
    assert sorted(found) == ["a", "b", "repo"]
    assert (found["a"]["revision"], found["b"]["title"], found["repo"]["sources"]) == (3, "Later", ["x", "y"])
    assert len(exported(winnow, two, one, "--removed")) == 4


def test_markdown_files_have_safe_names_and_valid_front_matter(winnow):
    titles = ['a: "b"\n---\nc: !!python/none', "yes", "\x85\u2028\x7f # 水 🌊 \\", None]
    paths = ["../../etc/x", "CON", "%E6%B0%B4" * 200, "con"]
    write_log(
        winnow.data, "records", "1", [record(path, title=title) for path, title in zip(paths, titles, strict=True)]
    )
    winnow.run("export", "--format", "markdown", "-o", "out")
    files = list((winnow.folder / "out").iterdir())
    assert all(file.name.isascii() and len(file.name) < 120 for file in files)
    parts = [file.read_text(encoding="utf-8").split("---", 2) for file in files]
    assert {yaml.safe_load(part[1])["title"] for part in parts} == set(titles)
    assert {part[2] for part in parts} == {"\n\nThe wheel turns.\n"}


def test_a_second_markdown_export_drops_removed_records_and_nothing_else(winnow):
    write_log(winnow.data, "records", "1", [record("a"), record("b")])
    winnow.run("export", "--format", "markdown", "-o", "out")
    (winnow.folder / "out/mine.md").write_text("Mine")
    write_log(
        winnow.data, "records", "2", [record("b", revision=2, change="removed"), record("a", revision=2, title="New")]
    )
    winnow.run("export", "--format", "markdown", "-o", "out")
    names = sorted(file.name for file in (winnow.folder / "out").iterdir())
    assert names == [f"mill-example-a-{record('a')['id']}.md", "mine.md"]


def test_chunks_from_a_feed(winnow):
    feed = write_log(winnow.folder, "feeds", "1", [record("a", markdown="# Mill\n\nOne.\n\n## Race\n\nTwo.")])
    winnow.run("export", feed, "--format", "chunks", "-o", "chunks.jsonl")
    chunks = read_lines(winnow.folder / "chunks.jsonl")
    assert [chunk["heading_path"] for chunk in chunks] == [["Mill"], ["Mill", "Race"]]
    assert {chunk["record_id"] for chunk in chunks} == {record("a")["id"]}


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        (["nowhere"], 2, "nowhere does not exist"),
        (["--format", "markdown"], 2, "needs a folder"),
        (["-o", "winnow-data/records/1.jsonl"], 2, "would overwrite"),
        (["-o", "."], 1, "cannot write"),
        (["winnow-data/refused/1.jsonl"], 2, "not Winnow's records"),
        (["newer"], 1, "newer Winnow"),
    ],
)
def test_a_mistake_is_one_line(winnow, words, code, message):
    write_log(winnow.data, "records", "1", [record("a")])
    write_log(winnow.data, "refused", "1", [{"schema": 1, "url": "x", "reason": "thin"}])
    write_log(winnow.folder / "newer", "records", "1", [record("a", schema=99)])
    (line,) = winnow.run("export", *words, code=code).err.splitlines()
    assert message in line
