import pytest

from crawler.judging.options import JudgingOptions
from crawler.options import Options
from tests.judging.pages import judge, locked_pdf, paragraphs, pdf, post, reason, sentences

TEXT = sentences(3)


def typed(media_type):
    return {"content-type": media_type} if media_type else {}


@pytest.mark.parametrize(
    ("name", "media_type", "body"),
    [
        ("a", "text/markdown; charset=utf-8", f"# Queues\n\n*Very* slow. {TEXT}"),
        ("README.MD?raw=1", "text/plain", f"# Queues\n\n*Very* slow. {TEXT}"),
        ("a.md", "", f"Queues\n======\n\n*Very* slow. {TEXT}"),
        ("a.rst", "text/plain", f"Queues\n======\n\n*Very* slow. {TEXT}"),
        ("a.md", "text/html", post("Queues", f"<p><em>Very</em> slow. {TEXT}</p>")),
        ("a", "application/octet-stream", post("Queues", f"<p><em>Very</em> slow. {TEXT}</p>")),
    ],
)
def test_the_format_is_found(name, media_type, body):
    document = judge(body.encode(), f"https://example.org/{name}", headers=typed(media_type))
    assert (document.refusal, document.title) == (None, "Queues")
    assert f"Very slow. {TEXT}" in document.text


def test_plain_text_stays_text():
    document = judge(f"Use <b> & *stars*.\r\n\r\n{TEXT}".encode(), headers=typed("text/plain"))
    assert document.text.startswith("Use <b> & *stars*.\n")


@pytest.mark.parametrize(
    ("body", "media_type", "expected"),
    [
        (b"\x89PNG\r\n\x1a\n", "", "media"),
        (b"anything", "video/mp4", "media"),
        (b"PK\x03\x04", "text/html", "unsupported_type"),
        (b"{}", "application/json", "unsupported_type"),
        (bytes(range(256)), "", "unsupported_type"),
        (b"", "text/markdown", "thin"),
        (b"%PDF-1.7 and nothing more", "", "unreadable"),
        (pdf([], []), "application/pdf", "scanned_pdf"),
        (locked_pdf(), "application/pdf", "encrypted_pdf"),
    ],
    ids=range(9),
)
def test_what_cannot_be_read_says_why(body, media_type, expected):
    assert reason(judge(body, headers=typed(media_type))) == expected


def test_text_that_starts_like_a_media_file_is_text():
    assert judge(f"RIFF is a container format. {TEXT}".encode(), headers=typed("text/plain")).refusal is None


def test_undeclared_cyrillic_is_decoded():
    words = "Очередь росла каждую ночь, и никто не мог понять почему. Мы измерили всё ещё раз. " * 4
    html = f"<html><body><h1>Очередь</h1><p>{words}</p>{paragraphs(1)}</body></html>"
    assert words.strip() in judge(html.encode("cp1251")).text


def test_restructured_text_reads_no_file(tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("SECRET")
    directives = f".. include:: {secret}\n\n.. raw:: html\n   :file: {secret}\n\n.. csv-table::\n   :file: {secret}\n"
    document = judge(f"{TEXT}\n\n{directives}", headers=typed("text/x-rst"))
    assert document.text == TEXT


def test_sphinx_markup_loses_no_text():
    code = ".. code-block:: python\n   :caption: Example\n\n   retry(times=3)"
    text = f"{TEXT}\n\n{code}\n\n.. seealso::\n\n   The :class:`Queue` type.\n"
    found = judge(text, headers=typed("text/x-rst")).text
    assert "retry(times=3)" in found
    assert "The Queue type." in found


def test_a_readmes_relative_links_stay_in_its_repo():
    document = judge(f"{TEXT} [Guide](docs/a.md)", "https://github.com/acme/lantern", headers=typed("text/markdown"))
    assert "(https://github.com/acme/lantern/blob/HEAD/docs/a.md)" in document.markdown


def test_a_pdf_gives_paragraphs_and_metadata():
    lines = [
        (18, "Queues at Night"),
        (10, "The scheduler kept up with the evening traffic until the old billing"),
        (10, "job began its run, and then every worker slowed down under a compre-"),
        (10, "hensive set of retries."),
        (10, "The details are at https://arxiv.org/abs/2601.01234 for those who want"),
        (10, "to check them <all>."),
    ]
    document = judge(pdf(lines, title="Queues at Night", author="Kim Lee; Ola Berg", date="D:20260302100000Z"))
    assert (document.title, document.authors, document.published[:10]) == (
        "Queues at Night",
        ["Kim Lee", "Ola Berg"],
        "2026-03-02",
    )
    first, second = [line for line in document.text.splitlines() if line.startswith("The")]
    assert "billing job began" in first
    assert first.endswith("comprehensive set of retries.")
    assert second.endswith("to check them <all>.")
    assert [each.id for each in document.references] == ["arxiv:2601.01234"]


def test_a_pdf_loses_its_running_heads_and_a_file_name_for_a_title():
    def sheet(number):
        opening = (18, "Queues at Night") if number == 1 else (18, f"Part {'ABCD'[number - 1]}")
        return [
            (8, "Field Notes 2026"),
            opening,
            *((10, sentences(1, f"{number}/{n}")) for n in range(6)),
            (8, f"Page {number}"),
        ]

    document = judge(pdf(*map(sheet, range(1, 5)), title="Microsoft Word - draft3.docx"))
    assert document.title == "Queues at Night"
    assert "Field Notes" not in document.text
    assert "Page" not in document.text
    assert all(sentences(1, f"{number}/{n}") in document.text for number in range(1, 5) for n in range(6))


def test_a_pdf_past_the_page_limit_is_refused():
    options = Options(judging=JudgingOptions(max_pdf_pages=1))
    assert reason(judge(pdf([(10, TEXT)], [(10, TEXT)]), options=options)) == "too_large"
