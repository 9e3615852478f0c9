"""Pages that stand in for the one asked for: errors, challenges, logins, paywalls, consent forms and empty shells."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from lxml import etree

from crawler.extraction.content import Block
from crawler.extraction.parsing import Element
from crawler.judging import wording
from crawler.judging.judgement import Judgement
from crawler.judging.view import MIN_NOTE_CHARS, View, is_heading, weight

MIN_NOTICE_CHARS = 4
MAX_NOTICE_CHARS = 250  # a longer block talks about walls; it is not one
BLOCKS_AFTER_A_TEASER = 25  # where the offer stands, counted from the last prose
BLOCKS_BEFORE_ITS_END = 12  # an offer's own sentences may have passed for prose
MAX_TITLE_CHARS = 200
MAX_CAPTCHA_BLOCKS = 10

_CHALLENGE_HEADERS = ("cf-mitigated", "x-amzn-waf-action", "x-vercel-mitigated", "x-dd-b")
# Only what challenge pages alone have: reCAPTCHA, Turnstile and vendors' sensor scripts are on ordinary pages too.
_CHALLENGE_SCRIPT = re.compile(r"_cf_chl_opt|captcha-delivery\.com|captcha\.px-cdn\.net|gokuProps|anubis_challenge")
_CHALLENGE_ELEMENT = etree.XPath(
    "string(//@id[contains(' challenge-form challenge-error-text cf-error-details px-captcha cmsg ',"
    " concat(' ', ., ' '))])"
)
_CAPTCHA_WIDGET = etree.XPath("boolean(//@class[contains(., 'captcha') or contains(., 'cf-turnstile')])")
_PAYWALL_NAMES = etree.XPath(
    "body//*/@*[name() = 'class' or name() = 'id'][contains(., 'wall') or contains(., 'Wall')]"
)
_PAYWALL_NAME = re.compile(r"(?<!no.)(?:pay|reg|registration)[-_]?wall(?![-_](?:free|false|off|none))", re.IGNORECASE)
_CONSENT_HOST = re.compile(r"(?:consent|guce|myprivacy|cookiewall)\.")
_TITLE_SEPARATOR = re.compile(r"\s[-–—|·•:/»]+\s|[|｜]|:\s")
_QUOTE_MARKS = re.compile(r"[\"“”„«»「]")
_STATUS_REASONS = {401: "login_wall", 402: "paywall", 404: "not_found", 410: "not_found", 999: "login_wall"}


def _found(archetype: str, evidence: str, view: View) -> Judgement:
    return Judgement(archetype, [f"{evidence}, and it has {view.prose_chars:,} characters of prose."])


def _titled(view: View, pattern: re.Pattern[str]) -> str | None:
    """The title or headline that the pattern matches, wholly or between separators."""
    for title in (view.tab_title, view.headline):
        lowered = title[:MAX_TITLE_CHARS].lower()
        for part in (lowered, *_TITLE_SEPARATOR.split(lowered)):
            if pattern.fullmatch(part.strip(" .…!?")):
                return title
    return None


def _notice(blocks: list[Block], pattern: re.Pattern[str]) -> str | None:
    """A short block that says this itself, and does not quote it."""
    for block in blocks:
        text = block.text
        may_be = MIN_NOTICE_CHARS <= len(text) <= MAX_NOTICE_CHARS and block.tag not in ("pre", "blockquote", "menu")
        if may_be and pattern.search(text.lower()) and not _QUOTE_MARKS.search(text):
            return text
    return None


def _is_a_note(view: View) -> bool:
    """Whether a short page shows that someone wrote it: posts about walls are titled like walls."""
    is_piece = view.content.metadata.published or view.declares_article or view.has("article", "time")
    return bool(is_piece) and view.prose_chars >= MIN_NOTE_CHARS


def _password_fields(view: View) -> list[Element]:
    return [field for field in view.tree.iter("input") if field.get("type", "").lower() == "password"]


def _challenge(view: View) -> Judgement | None:
    for script in view.tree.iter("script", "iframe"):
        code = (script.text or "")[: 20 * MAX_NOTICE_CHARS]
        if marker := _CHALLENGE_SCRIPT.search(f"{script.get('id')} {script.get('src')} {code}"):
            return _found("bot_wall", f"It runs a challenge script ({marker[0]})", view)
    if len(view.blocks) > view.options.max_challenge_blocks or _is_a_note(view):
        return None
    if marker := _CHALLENGE_ELEMENT(view.tree):
        return _found("bot_wall", f"It holds a challenge (#{marker})", view)
    if said := _titled(view, wording.BOT_TITLE) or _notice(view.blocks, wording.BOT_TEXT):
        return _found("bot_wall", f'It says "{said}"', view)
    return None


def _login(view: View) -> Judgement | None:
    title = _titled(view, wording.LOGIN_TITLE)
    at_login = wording.LOGIN_PATH.search(view.path) is not None
    if (title or at_login) and _password_fields(view) and not (_is_a_note(view) and not (title and at_login)):
        return _found("login_wall", "It is a sign-in form", view)
    if view.prose_chars >= 2 * MIN_NOTE_CHARS:
        return None
    if title and (at_login or view.has("form")) and not _is_a_note(view):
        return _found("login_wall", f'Its title is "{title}"', view)
    if said := _notice([block for block in view.main if "comment" not in block.text], wording.LOGIN_TEXT):
        return _found("login_wall", f'It says "{said}"', view)
    return None


def _consent(view: View) -> Judgement | None:
    if _CONSENT_HOST.match(view.host):
        return _found("consent_wall", f"It is served by {view.host}", view)
    title = _titled(view, wording.CONSENT_TITLE)
    if title and not _is_a_note(view) and _asks_consent(view):
        return _found("consent_wall", f'It asks for consent under the title "{title}"', view)
    return None


def _asks_consent(view: View) -> bool:
    labels = [block.text for block in view.blocks if block.tag == "button" or block.link_chars == len(block.text)]
    labels += [field.get("value", "") for field in view.tree.iter("input") if field.get("type") == "submit"]
    return any(wording.ACCEPT_TEXT.search(label.lower()) for label in labels)


def _nested_objects(value: Any, depth: int = 3) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
        value = [value.get("hasPart"), value.get("mainEntity")]
    if isinstance(value, list) and depth:
        for each in value:
            yield from _nested_objects(each, depth - 1)


def _declared_paid(view: View) -> bool:
    """Paid, though not necessarily cut: many such pages hold their whole text."""
    return view.meta.get("article:content_tier") == "locked" or any(
        str(each.get("isAccessibleForFree")).lower() == "false"
        for each in _nested_objects(view.content.metadata.json_ld)
    )


def _paywall(view: View) -> Judgement | None:
    if view.is_substack and any(each.get("aria-label") == "Paywall" for each in view.tree.iter("div")):
        return _found("paywall", "A paywall follows the preview", view)
    last = view.prose[-1] if view.prose else None
    end = next((index for index in reversed(view.kept) if view.blocks[index] is last), 0) if last else 0
    is_short = view.prose_chars < view.options.max_teaser_chars
    clues = wording.OFFER_WORDS if is_short else wording.CERTAIN_OFFER_WORDS
    start = min(end - BLOCKS_BEFORE_ITS_END, view.kept[0] if is_short and view.kept else end)
    offers = [
        block
        for block in view.blocks[max(start, 0) : end + BLOCKS_AFTER_A_TEASER]
        if MIN_NOTICE_CHARS < len(block.text) <= MAX_NOTICE_CHARS
        and not (block.hidden or block.region in ("nav", "header", "footer"))
        and any(map(block.text.lower().__contains__, clues))
    ]
    if said := _notice(offers, wording.PAYWALL_CERTAIN) or (is_short and _notice(offers, wording.PAYWALL_TEXT)):
        return _found("paywall", f'Its text ends at "{said}"', view)
    if view.prose_chars < view.options.max_teaser_chars / 2:
        if _declared_paid(view):
            return _found("paywall", "It is marked as not free", view)
        is_article = view.declares_article or view.meta.get("og:type") == "article"
        breaks_off = any(block.text.endswith(("…", "...")) for block in view.prose[-3:])
        is_cut = breaks_off or (is_article and view.prose_chars < view.options.max_teaser_chars / 4)
        if is_cut and any(map(_PAYWALL_NAME.search, _PAYWALL_NAMES(view.tree))):
            return _found("paywall", "Its markup has a paywall", view)
    return None


def _error_page(view: View) -> Judgement | None:
    for archetype, pattern in (("not_found", wording.NOT_FOUND_TITLE), ("http_error", wording.ERROR_TITLE)):
        title = _titled(view, pattern)
        is_written_up = view.prose_chars >= view.options.max_wall_chars or view.content.metadata.published
        if title and not (is_written_up and _is_a_note(view)) and view.prose_chars < 2 * view.options.max_wall_chars:
            return _found(archetype, f'Its title is "{title}"', view)
    if view.prose_chars < 2 * MIN_NOTE_CHARS and not _is_a_note(view):
        if view.path.endswith(("/404", "/404/", "/404.html", "/not-found")):
            return _found("not_found", "It is the site's page for missing pages", view)
        if said := _notice(view.main, wording.OUTAGE_TEXT):
            return _found("http_error", f'It says "{said}"', view)
        if said := _notice(view.main, wording.NO_RESULTS_TEXT):
            return _found("thin", f'It says "{said}"', view)
        said = _notice(view.main, wording.NOT_FOUND_TEXT)
        return _found("not_found", f'It says "{said}"', view) if said else None
    return None


def _failed(view: View) -> Judgement:
    status = view.fetched.status
    shown = None
    if status not in (404, 410) and view.prose_chars < view.options.max_wall_chars:
        shown = _challenge(view) or _login(view) or _paywall(view)
    # "Access denied" is only the status again, in words.
    if shown is None or (
        shown.archetype == "bot_wall" and shown.evidence[0].lower().startswith('it says "access denied')
    ):
        is_akamai = any("errors.edgesuite.net" in block.text for block in view.blocks)
        shown = Judgement("bot_wall" if is_akamai else _STATUS_REASONS.get(status, "http_error"))
    shown.evidence.insert(0, f"The server answered with status {status}.")
    return shown


def wall(view: View) -> Judgement | None:
    """A wall or an error that shows itself."""
    headers = view.fetched.headers
    if name := next((name for name in _CHALLENGE_HEADERS if name in headers), None):
        return Judgement("bot_wall", [f"Status {view.fetched.status} came with the challenge header {name}."])
    if view.fetched.status == 206:
        return Judgement("http_error", ["The server sent only a part of it (status 206)."])
    if not 200 <= view.fetched.status < 300:
        return _failed(view)
    if view.is_given:
        return _paywall(view) if view.has_furniture else None
    if "linkedin" in view.sites:
        address = f"{view.fetched.url} {view.content.metadata.canonical} {view.meta.get('og:url')}"
        if "/pulse/" in address and "/authwall" not in address and view.prose_chars >= MIN_NOTE_CHARS:
            return None  # a saved article is complete, under all its invitations to sign in
        if "/newsletters/" in address or "/authwall" in address:
            return _found("login_wall", "LinkedIn shows this page in full only to members", view)
    if view.prose_chars >= 2 * view.options.max_wall_chars:
        return _paywall(view)
    challenge = _challenge(view) if view.prose_chars < view.options.max_wall_chars else None
    return challenge or _error_page(view) or _consent(view) or _login(view) or _paywall(view)


def script_notice(view: View) -> str | None:
    """What the page says of needing JavaScript. Readable pages say it too, so ask only of one with nothing to read."""
    said = _notice([block for block in view.blocks if "ava" in block.text], wording.JS_TEXT)
    texts = (" ".join("".join(each.itertext()).split()) for each in view.tree.iter("noscript"))
    return said or next((text[:MAX_NOTICE_CHARS] for text in texts if wording.JS_TEXT.search(text.lower())), None)


def _own_chars(view: View) -> int:
    """The main content less its headings, links, and notices about cookies and scripts."""
    total, has_consent_form = 0, cache(lambda: _asks_consent(view) and not _is_a_note(view))
    for block in view.main:
        is_consent = wording.CONSENT_TEXT.search(block.text.lower()) and has_consent_form()
        if not (is_heading(block) or block.hidden or is_consent or _notice([block], wording.JS_TEXT)):
            total += weight(block.text) * (len(block.text) - block.link_chars) // len(block.text)
        if total >= MIN_NOTE_CHARS:  # more would change no judgement
            break
    return total


def _shows_sign_in(view: View) -> bool:
    """Some scripted forums hide a password field in their shell, for browsers to fill."""
    forms = (next(field.iterancestors("form"), field) for field in _password_fields(view))
    return any("hidden" not in f"{form.get('id')} {form.get('class')} {form.keys()}" for form in forms)


def emptiness(view: View) -> Judgement | None:
    """A page with nothing to read, and the likeliest cause."""
    if view.is_given or view.prose_chars >= view.options.max_wall_chars:
        return None
    chars = _own_chars(view)
    if chars >= MIN_NOTE_CHARS and view.prose_chars >= view.options.min_text_chars:
        return None
    page_chars = sum(len(block.text) - block.link_chars for block in view.blocks)
    is_small = page_chars < 2 * view.options.max_wall_chars  # a large page has a sign-in box among all else
    if chars < MIN_NOTE_CHARS and is_small and _shows_sign_in(view) and not _is_a_note(view):
        return _found("login_wall", "It is a sign-in form", view)
    has_sentences = view.prose_chars >= view.options.min_text_chars and chars >= view.options.min_text_chars
    if (not has_sentences or chars < MIN_NOTE_CHARS / 2) and (said := script_notice(view)):
        return _found("js_wall", f'It says "{said}"', view)
    if chars >= view.options.min_text_chars:
        return None
    if any(wording.CONSENT_TEXT.search(block.text.lower()) for block in view.prose) and _asks_consent(view):
        return _found("consent_wall", "All that it says is about cookies and consent", view)
    if len(view.blocks) <= MAX_CAPTCHA_BLOCKS and _CAPTCHA_WIDGET(view.tree):
        return _found("bot_wall", "It is nothing but a captcha", view)
    is_loading = any(wording.LOADING_TEXT.match(block.text.lower()) for block in view.main)
    if view.has("script") and (is_loading or (is_small and not chars)):
        return _found("js_wall", "It is a shell that scripts fill", view)
    return Judgement("thin", [f"It has {chars} characters of text beyond headings and links."])
