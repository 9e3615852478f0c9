# ruff: noqa: E501
"""Content must survive whatever wraps or splits it, and small pages must come out whole."""

import pytest

from crawler import extract

WRAPPERS = [
    '<div class="has-sidebar with-comments ad-free">{}</div>',
    '<div class="social-share-enabled widget">{}</div>',
    '<div id="app" aria-hidden="true">{}</div><div role="dialog"><p>We use cookies.</p><button>Agree</button></div>',
    '<div style="display:none" id="page">{}</div>',
    '<form action="/post">{}</form>',
    "<header>{}",
    "<nav>{}",
    '<div id="root"></div><noscript>{}</noscript>',
    '<my-page><template shadowrootmode="open">{}</template></my-page>',
    "<center><font>{}</font></center>",
    "<span>{}</span>",
    "<table><tr><td>{}</td></tr></table>",
    "<div>" * 1500 + "{}",
    "<font>" * 1500 + "{}",
]
SPLITS = [
    '<div class="part">{0}</div><div class="ad">Advertisement</div><div class="part">{1}{2}</div><div class="paywall">{3}</div>',
    '<div class="intro">{0}</div><div class="row"><div class="col"><div class="text">{1}{2}</div></div></div>{3}',
    '<section>{0}{1}{2}</section><div class="related"><a href="/b">Owls at the mill</a></div><section>{3}</section>',
    '<div class="desktop-only">{0}{1}{2}{3}</div><div class="mobile-only">{0}{1}{2}{3}</div>',
    '{0}<div class="hidden md:block">{1}</div><div class="md:hidden">{1}</div>{2}{3}',
    '<ol class="live"><li><time>9:00</time>{0}</li><li><time>9:30</time>{1}{2}</li><li><time>10:00</time>{3}</li></ol>',
    '<div class="commentary">{0}{1}</div><div class="shareholder-letter">{2}{3}</div>',
    '<div class="widget widget-text">{0}</div><div class="widget widget-text">{1}{2}</div><div class="widget widget-text">{3}</div>',
]
LANGUAGES = {
    "th": "สวนผลไม้หลังโรงเรียนปลูกไว้นานแล้ว และไม่มีใครตัดแต่งกิ่งมาเป็นเวลาสามสิบปี ต้นไม้ส่วนใหญ่ยังคงออกผล",
    "hi": "स्कूल के पीछे का बाग़ बहुत पुराना है, और तीस साल तक किसी ने उसकी छँटाई नहीं की।",
    "ko": "학교 뒤 과수원은 오래전에 만들어졌고 삼십 년 동안 아무도 가지치기를 하지 않았습니다.",
    "ar": "زُرع البستان خلف المدرسة منذ زمن بعيد، ولم يقلّمه أحد طوال ثلاثين عامًا.",
    "zh": "学校后面的果园已经三十年没有人修剪了。",
    "ru": "Сад за школой посадили давно, и тридцать лет его никто не обрезал.",
}


@pytest.mark.parametrize("wrapper", WRAPPERS, ids=lambda wrapper: wrapper[:30])
def test_no_wrapper_costs_the_content(page, wrapper):
    assert "We use cookies" not in page.of("".join(page.paragraphs), wrapper).text


@pytest.mark.parametrize("split", SPLITS)
def test_a_split_piece_is_whole_and_once(page, split):
    assert "Advertisement" not in page.of(split.format(*page.paragraphs)).text


@pytest.mark.parametrize("language", LANGUAGES)
def test_any_script(page, language):
    prose = [f"{number}. {LANGUAGES[language]}" for number in range(4)]
    page.of("".join(f"<p>{text}</p>" for text in prose), prose=prose)


def test_a_note_outside_the_piece_goes_with_its_call(page):
    body = "".join(page.paragraphs) + '<p>Forty<sup><a href="#n1">1</a></sup>.</p>'
    assert "The minutes give 1947." in page.of(body, '{}<div><p id="n1">The minutes give 1947.</p></div>').text


def test_a_short_note(page):
    prose = ["The orchard is shut on Saturday.", "Come on Sunday instead."]
    page.of("".join(f"<p>{text}</p>" for text in prose), prose=prose)


@pytest.mark.parametrize("wrapper", ["{}", "<article>{}</article>", "<main>{}</main>", "<div>{}</div>"])
def test_clean_markup_loses_nothing(wrapper):
    body = (
        "<h1>Saws</h1><p>Three are enough for any orchard, however old.</p><h2>Kinds</h2><ul><li>Bow</li><li>Pole</li></ul>"
        "<table><tr><th>Saw</th><th>Price</th></tr><tr><td>Bow</td><td>9</td></tr></table><pre>oil()</pre><p>Thanks.</p>"
    )
    assert extract(wrapper.format(body)).markdown == (
        "# Saws\n\nThree are enough for any orchard, however old.\n\n## Kinds\n\n- Bow\n- Pole\n\n"
        "| Saw | Price |\n| --- | --- |\n| Bow | 9 |\n\n```\noil()\n```\n\nThanks."
    )


def test_a_page_that_is_only_a_footer_yields_its_text():
    assert extract("<footer>Closed for the winter.</footer>").text == "Closed for the winter."
