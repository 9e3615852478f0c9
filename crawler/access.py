"""What the user has allowed: hosts that may be private, and headers for hosts."""

import re
from urllib.parse import SplitResult, unquote, urlsplit

from ada_url import URL
from w3lib.http import basic_auth_header

from crawler.addresses.canonical import clean
from crawler.addresses.typed import with_scheme
from crawler.crawl_options import CrawlOptions
from crawler.errors import InputError

HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)


class Access:
    def __init__(self, options: CrawlOptions) -> None:
        self.named = {host.lower().strip("[]") for host in options.private_hosts}
        self.headers: dict[str, dict[str, str]] = {}  # by `host` or `host:port`
        self.plain_http: set[str] = set()  # hosts that the user addressed without TLS
        for name in ("github_raw_url", "github_api_url", "substack_url"):
            self._name_setting(f"WINNOW_{name.upper()}", getattr(options, name))
        for mirror in options.substack_mirrors.values():
            self._name_setting("WINNOW_SUBSTACK_MIRRORS", str(mirror))
        if options.github_token:
            self._add_headers(
                urlsplit(options.github_api_url).netloc, {"Authorization": f"Bearer {options.github_token.strip()}"}
            )
        for host, headers in options.host_headers.items():
            self._add_headers(host.split("://")[-1].strip("/"), headers)

    def name(self, address: str) -> str:
        """Take an address from the user: trust its host, keep its password aside, and return it clean."""
        typed = URL(with_scheme(address))
        url = clean(typed.href)
        self.named.add(typed.hostname.strip("[]"))
        if typed.protocol == "http:":
            self.plain_http.add(typed.hostname.strip("[]"))
        if typed.username or typed.password:
            login = basic_auth_header(unquote(typed.username), unquote(typed.password), "utf-8").decode()
            self._add_headers(typed.host, {"Authorization": login})
        return url

    def may_be_private(self, host: str) -> bool:
        return host in self.named or "*" in self.named

    def headers_for(self, url: str, first_url: str | None = None) -> dict[str, str]:
        """`first_url` is where a chain of redirects began."""
        if not self.headers:
            return {}
        target = urlsplit(url)
        host = target.hostname or ""
        if target.scheme == "http" and host not in self.plain_http:
            return {}
        stays = first_url is None or _port(urlsplit(first_url)) == _port(target)
        return (self.headers.get(host, {}) if stays else {}) | self.headers.get(target.netloc, {})

    def _name_setting(self, setting: str, address: str) -> None:
        try:
            self.name(address)
        except ValueError:
            raise InputError(f"{setting} must hold a web address") from None

    def _add_headers(self, host: str, headers: object) -> None:
        if not isinstance(headers, dict) or not all(
            HEADER_NAME.fullmatch(name) and isinstance(value, str) and value.isprintable()
            for name, value in headers.items()
        ):
            raise InputError(f'the headers for {host} must be names with one-line values, as in {{"Cookie": "a=b"}}')
        self.headers.setdefault(host.lower(), {}).update(headers)


def _port(parts: SplitResult) -> int | None:
    return None if parts.port in (80, 443) else parts.port
