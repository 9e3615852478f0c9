import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.errors import InputError
from crawler.inputs.address_lists import read_addresses
from crawler.inputs.subscriptions import read_subscriptions

A, B = "https://example.org/a,1", "example.org/b"


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "file").write_bytes(text.encode(encoding))
        return str(tmp_path / "file")

    return save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        f"{A}\n{B}",
        f"Reading list, spring\r\n\r\n  {A} \r\n# later\r\n{B}  # soon\r\n{A}\r\n",
        f"URL\r{A}\r{B}\r",
        f"- [First]({A})\n2. <{B}>",
        f'Title,URL\nFirst,"{A}"\n,\n"Second, too",{B}\n',
        f"Export of 3 May;;\n\nName;Link;Image URL\nFirst;{A};https://example.org/i.png\nSecond;{B};\n",
        f"First\t{A}\nSecond\t{B}\n",
        f"| Name | Address |\n|---|---|\n| First | {A} |\n| Second | {B} |\n",
    ],
)
def test_address_lists_as_people_save_them(saved, text, encoding):
    assert read_addresses(saved(text, encoding)) == [A, B]


def test_commas_inside_addresses_make_no_table(saved):
    addresses = ["https://example.org/@1,2", "https://example.org/@3,4"]
    assert read_addresses(saved(addresses[0])) == addresses[:1]
    assert read_addresses(saved("\n".join(["url", *addresses]))) == addresses
    assert read_addresses(saved("\n".join([B, *addresses]))) == [B, *addresses]
    with pytest.raises(InputError, match="table or addresses with commas"):
        read_addresses(saved("\n".join(addresses)))


def test_a_space_may_be_in_an_address_or_before_a_note(saved):
    named = "https://example.org/my notes.html"
    assert read_addresses(saved(f"{named}\nhttps://example.org/a read later")) == [named, "https://example.org/a"]


def test_bookmarks(saved):
    export = (
        "<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<DL><p>\n<DT><H3>Bar</H3><DL><p>"
        + "".join(
            f'<DT><A HREF="https://example.org/?a=1&amp;n={number}" ADD_DATE="1">N</A>\n' for number in range(3000)
        )
        + '<DT><A HREF="javascript:go()">Go</A></DL></DL>'
    )
    assert read_addresses(saved(export)) == [f"https://example.org/?a=1&n={number}" for number in range(3000)]


def test_a_mistyped_line_is_kept_to_be_refused(saved):
    assert read_addresses(saved(f"htp://example.org\n{B}\nnot this")) == ["htp://example.org", B, "not this"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("Nothing here\n", "no addresses"), (f"{B},{B}/2\n{B}/3,{B}/4", "several columns"), ("PK\3\4\0\0", "not text")],
)
def test_files_that_cannot_be_used(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        read_addresses(saved(text))


@given(st.lists(st.text('ab ,;"\t|\né', max_size=12), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_any_titles_leave_a_tables_addresses_as_they_are(tmp_path_factory, titles, delimiter):
    addresses, table = [f"https://example.org/{number}" for number in range(len(titles))], io.StringIO()
    csv.writer(table, delimiter=delimiter).writerows([("title", "url"), *zip(titles, addresses, strict=True)])
    path = tmp_path_factory.getbasetemp() / "table.csv"
    path.write_bytes(table.getvalue().encode())
    assert read_addresses(str(path)) == addresses


def test_subscriptions_with_a_bom_crlf_and_capitals(saved):
    path = saved('[[Substack]]\r\nURL = "a.example"\r\nLimit = "5"\r\nsince = 2025-01-02\r\n', "utf-8-sig")
    assert read_subscriptions(path) == [("substack", "a.example", {"limit": 5, "since": "2025-01-02"})]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[[site]]\nurl = a.example", "line 2"),
        ('[[substak]]\nurl = "a.example"', "did you mean substack"),
        ('[[site]]\nurl = "a.example"\n[[site]]\nlimit = 2', "site 2: it needs url"),
        ('[[feed]]\nurl = "a.example"\nlimit = 0', "feed 1: limit must be"),
        ("", "no sources"),
    ],
)
def test_wrong_subscriptions_name_the_place(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        read_subscriptions(saved(text))
