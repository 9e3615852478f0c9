from itertools import chain

from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from crawler import Options, extract
from crawler.exports.chunks import chunks

SEMANTIC = Options().with_engine("semantic")
PARSER = MarkdownIt("commonmark").enable("table")


def split(markdown, size=2000):
    copied = dict.fromkeys(("kind", "url", "title", "published", "language"))
    return chunks({"id": "a" * 24, "markdown": markdown, **copied}, size)


def test_headings_give_the_path_and_open_their_text():
    found = split("Intro.\n\n# Mill\n\n## The [*wheel*](https://a.example/\\(1\\)) `a_b`\n\nOak.\n\n## Race\n\nStone.")
    assert [(chunk["heading_path"], chunk["text"][-6:]) for chunk in found] == [
        ([], "Intro."),
        (["Mill", "The wheel a_b"], "\n\nOak."),
        (["Mill", "Race"], "Stone."),
    ]
    assert found[1]["text"].startswith("# Mill\n\n## The")


def test_ids_outlast_edits_elsewhere_and_never_repeat():
    before = split("# A\n\nOne.\n\n# B\n\nTwo.\n\n# B\n\nThree.")
    after = split("# New\n\nZero.\n\n# A\n\nOne, edited.\n\n# B\n\nTwo.\n\n# B\n\nThree.")
    assert [chunk["id"] for chunk in before] == [chunk["id"] for chunk in after[1:]]
    assert len({chunk["id"] for chunk in after}) == 4
    assert before[0]["content_hash"] != after[1]["content_hash"]


def test_code_is_whole_and_its_comments_are_no_headings():
    code = "````sh\n# not a heading\n\n```\n" + "make all\n\n" * 30 + "````"
    assert [chunk["text"] for chunk in split(f"Before.\n\n{code}\n\nAfter.", 40)] == ["Before.", code, "After."]


def test_a_long_table_is_split_between_rows_and_repeats_its_header():
    header, rows = "| Day | Sacks |\n| --- | --- |", [f"| day {day} | {day * 7} |" for day in range(40)]
    texts = [chunk["text"] for chunk in split("\n".join([header, *rows]), 120)]
    assert all(text.startswith(f"{header}\n| day") and len(text) <= 120 for text in texts)
    assert [row for text in texts for row in text.split("\n")[2:]] == rows


def test_long_paragraphs_are_cut_at_sentences_in_any_script():
    for sentence in ("The wheel turns all day. ", "水车整天转个不停。"):
        texts = [chunk["text"] for chunk in split((sentence * 50).strip(), 100)]
        assert all(len(text) <= 100 and text.endswith(sentence.strip()) for text in texts)
        assert sum(text.count(sentence.strip()) for text in texts) == 50


WORDS = st.lists(st.sampled_from(["oak", "wheel.", "#", "|", "```", "-", "水", "1."]), min_size=1, max_size=30)
PROSE = WORDS.map(" ".join)
CODE = st.lists(PROSE | st.just(""), min_size=1, max_size=6).map(lambda lines: "<pre>x\n" + "\n".join(lines) + "</pre>")
TABLE = st.lists(PROSE, min_size=1, max_size=5).map(
    lambda cells: "<table><tr><th>a<th>b" + "".join(f"<tr><td>{cell}<td>c" for cell in cells) + "</table>"
)
LEAF = PROSE.map("<p>{}</p>".format) | CODE | TABLE
BLOCK = LEAF | PROSE.map("<h2>{}</h2>".format) | LEAF.map("<blockquote>{}</blockquote>".format)
BLOCK |= st.lists(LEAF, min_size=1, max_size=3).map(lambda items: "<ul><li>" + "<li>".join(items) + "</ul>")


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.lists(BLOCK, min_size=1, max_size=8), st.integers(1, 300))
def test_nothing_is_lost_and_no_code_block_or_row_is_cut(blocks, size):
    markdown = extract(f"<article>{''.join(blocks)}</article>", options=SEMANTIC).markdown
    texts = [chunk["text"] for chunk in split(markdown, size)]
    remaining = iter("".join(chain.from_iterable(map(str.split, texts))))
    assert all(mark in remaining for mark in "".join(markdown.split()))
    lines = markdown.split("\n")
    for token in PARSER.parse(markdown):
        if token.type in ("fence", "tr_open"):
            whole = "\n".join(lines[slice(*token.map)])
            assert any(whole in text for text in texts)
