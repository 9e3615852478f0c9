"""Telling apart the pages that have something to read: media, threads, releases, pointers, docs and posts."""

import re

from crawler.addresses.github import split_repo_link
from crawler.addresses.identifiers import identify, plain_reference
from crawler.addresses.trackers import is_opaque
from crawler.document import Reference
from crawler.extraction.inline import absolute
from crawler.judging.judgement import Judgement
from crawler.judging.view import View

MIN_REPLIES = 3
MAX_OPENING_POST_CHARS = 400  # more prose than this before the first reply is a post with comments
MAX_CAPTION_CHARS = 200
MAX_ABSTRACT_PAGE_CHARS = 5000

_MEDIA_SCHEMAS = frozenset(("VideoObject", "PodcastEpisode", "MusicRecording", "TVEpisode"))
_MEDIA_PAGE = re.compile(
    r"(?:m\.)?youtube\.com/(?:watch|shorts/|live/|embed/)|youtu\.be/.|(?:player\.)?vimeo\.com/(?:video/)?\d|"
    r"tiktok\.com/@[^/]+/video/|open\.spotify\.com/|podcasts\.apple\.com/|bilibili\.com/video/|twitch\.tv/videos/"
)
_PLAYER = re.compile(r"youtube(?:-nocookie)?\.com/embed|player\.|/embed/(?:video|episode)")
_THREAD_SCHEMAS = frozenset(("DiscussionForumPosting", "QAPage"))
_THREAD_ADDRESS = re.compile(
    r"/item\?id=\d|/r/\w+/comments/|/t/[^/]+/\d+|/threads?/[^/]*\d|/(?:view|show)(?:topic|thread)\.php|/questions/\d+|"
    r"/topic/\d+|^github\.com/[^/]+/[^/]+/(?:issues|pull|discussions)/\d+|^lobste\.rs/s/"
)
_REPLY_WORDS = frozenset(("reply", "parent", "quote", "antworten", "répondre", "responder", "ответить", "回复", "返信"))
_RELEASE_PATH = re.compile(r"/releases/tag/.|/-/releases/.")
_RELEASE_TITLE = re.compile(r"release v?\d+\.\d+", re.IGNORECASE)
_REPO_INDEX_PATH = re.compile(r"(?:releases|tags|issues|pulls|discussions|branches|commits(?:/.*)?)")
_ANNOUNCING = re.compile(
    r"\b(?:introducing|announc\w+|launch(?:es|ing)|unveil\w*|now (?:generally )?available|generally available|"
    r"(?:is|are) (?:here|out|live)$|released$|partners? with|partnership|ankündigung|annonce|presentamos|anunciamos)\b|"
    r"^meet |正式发布|リリース"
)
_WE_ANNOUNCE = re.compile(
    r"\b(?:excited|thrilled|pleased|proud|happy|delighted) to (?:announce|introduce|launch|unveil)|today announced|"
    r"\btoday,? we(?:.re| are)? (?:announc|launch|releas|introduc)|\bwe(?:.re|"
    r" are) (?:announc|launch|releas|introduc)ing"
)


def is_media_address(url: str) -> bool:
    return _MEDIA_PAGE.match(url.partition("//")[2].removeprefix("www.")) is not None


def media(view: View) -> Judgement | None:
    """A player with a caption or show notes. A full transcript or an article round the player is a post."""
    if view.is_given:
        return None
    if is_media_address(view.url):
        return Judgement("media", ["Its address is that of a video or a recording."])
    if view.prose_chars >= view.options.max_media_notes_chars:
        return None
    og_type = view.meta.get("og:type", "")
    declared = og_type if og_type.startswith(("video", "music")) else None
    is_article = view.declares_article or og_type == "article"
    if "Product" not in view.schema_types and (not is_article or view.prose_chars < MAX_CAPTION_CHARS):
        declared = declared or min(view.schema_types & _MEDIA_SCHEMAS, default=None)
        declared = declared or ("player card" if view.meta.get("twitter:card") == "player" else None)
    if declared:
        return Judgement("media", [f"It declares a {declared}, with {view.prose_chars:,} characters of prose."])
    return None


def bare_player(view: View) -> Judgement | None:
    if (
        view.prose_chars >= MAX_CAPTION_CHARS
        or view.main_chars >= 2 * MAX_CAPTION_CHARS
        or (view.is_given and view.fetched.as_list)
    ):
        return None
    if view.has("video", "audio") or any(_PLAYER.search(each.get("src", "")) for each in view.tree.iter("iframe")):
        return Judgement("media", [f"It is a player with {view.prose_chars} characters of prose."])
    return None


def _is_mostly_replies(view: View) -> bool:
    if view.declares_article or view.meta.get("og:type") == "article":
        return False
    replies = [link.block for link in view.content.links if len(link.text) < 10 and link.text.lower() in _REPLY_WORDS]
    if len(replies) < MIN_REPLIES:
        return False
    before = [view.blocks[index] for index in view.kept if index < replies[0]]
    return sum(len(block.text) for block in before[:-1]) < MAX_OPENING_POST_CHARS


def thread(view: View) -> Judgement | None:
    if view.is_given:
        return None
    if _THREAD_ADDRESS.search(f"{view.host}{view.path}?{view.query}"):
        return Judgement("thread", ["Its address is that of a discussion."])
    if view.schema_types & _THREAD_SCHEMAS and not view.schema_types & {"CollectionPage", "ItemList"}:
        return Judgement("thread", ["It declares a discussion."])
    return Judgement("thread", ["It is a run of replies."]) if _is_mostly_replies(view) else None


def release(view: View) -> Judgement | None:
    if _RELEASE_PATH.search(view.path) or _RELEASE_TITLE.match(view.tab_title):
        return Judgement("release", ["It is one tagged release."])
    link = split_repo_link(view.url) if view.host == "github.com" else None
    if (link and _REPO_INDEX_PATH.fullmatch(link[1])) or view.tab_title.startswith("Releases · "):
        return Judgement("index", ["It lists a repo's releases, tags, issues or commits."])
    return None


def _reference(view: View, kind: str, href: str) -> Reference | None:
    return plain_reference(kind, absolute(href, view.content.base_url) or "")


def card(view: View) -> Judgement | None:
    """An abstract, or the card of a model or dataset: it describes something that lies elsewhere."""
    if view.is_given:
        return None
    identity, full_text = identify(view.url), view.meta.get("citation_pdf_url")
    if view.prose_chars > MAX_ABSTRACT_PAGE_CHARS and (identity is None or identity.kind == "paper"):
        return None
    if identity and identity.id.startswith("arxiv:"):
        full_text = full_text or identity.url.replace("/abs/", "/pdf/")
    if full_text:
        return Judgement("pointer", ["It is an abstract of a paper."], target=_reference(view, "pdf", full_text))
    if identity and identity.kind != "pdf":
        return Judgement("pointer", [f"It describes a {identity.kind}."], target=identity)
    return None


def _landing(view: View) -> Judgement | None:
    if view.path not in ("", "/") or view.query or not view.host or view.is_given or view.content.metadata.published:
        return None
    links = [link for link in view.main_links if view.is_outbound(link.href) and not is_opaque(link.href)]
    link = next((each for each in links if "github.com/" in each.href), next(iter(links), None))
    if link is None or view.prose_chars > MAX_ABSTRACT_PAGE_CHARS:
        return None
    target = identify(link.href) or _reference(view, "link", link.href)
    return Judgement("pointer", ["It is a site's front page, and leads elsewhere."], target=target)


def writing(view: View) -> Judgement:
    """What is left is kept; this only labels it."""
    prose = f"It has {view.prose_chars:,} characters of prose."
    if view.is_readme or view.is_in_docs:
        return Judgement("docs", [prose, "Its address or generator is that of documentation."])
    opening = " ".join(block.text[:300] for block in view.prose[:2]).lower()
    if said := _ANNOUNCING.search(view.title[:300].lower()) or _WE_ANNOUNCE.search(opening):
        return Judgement("announcement", [prose, f'It opens with "{said[0].strip()}".'])
    return _landing(view) or Judgement("post", [prose])
