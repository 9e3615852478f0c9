"""What the user has allowed: hosts that may be private, and headers for hosts."""

import re
from urllib.parse import unquote, urlsplit

from ada_url import URL
from w3lib.http import basic_auth_header

from crawler.addresses.canonical import clean, without_passwords
from crawler.addresses.trackers import unwrap
from crawler.addresses.typed import with_scheme
from crawler.crawl_options import CrawlOptions
from crawler.errors import InputError

HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)


class Access:
    def __init__(self, options: CrawlOptions) -> None:
        self.named = {host.lower().strip("[]") for host in options.private_hosts}
        self.headers: dict[str, dict[str, str]] = {}  # by `host`, `host:port`, origin or the API's base
        self.origins: set[str] = set()
        self.feeds: dict[str, str] = {}  # the whole address of each feed, by the one that is shown
        for name in ("github_raw_url", "github_api_url", "substack_url"):
            self._name_setting(f"WINNOW_{name.upper()}", getattr(options, name))
        for mirror in options.substack_mirrors.values():
            self._name_setting("WINNOW_SUBSTACK_MIRRORS", mirror if "://" in str(mirror) else f"https://{mirror}")
        self.github_api = clean(options.github_api_url).rstrip("/") + "/"
        if options.github_token:
            self._add_headers(self.github_api, {"Authorization": f"Bearer {options.github_token.strip()}"})
        for host, headers in options.host_headers.items():
            self._add_headers(host.strip("/"), headers)

    def name(self, address: str) -> str:
        """Take an address from the user: trust its host, keep its password aside, and return the rest."""
        typed = URL(with_scheme(address))
        clean(typed.href)  # raises if it cannot be fetched
        self.named.add(typed.hostname.strip("[]"))
        self.origins.add(typed.origin)
        if typed.username or typed.password:
            login = basic_auth_header(unquote(typed.username), unquote(typed.password), "utf-8").decode()
            for origin in (typed.origin, f"https://{typed.host}"):
                self._add_headers(origin, {"Authorization": login})
        return unwrap(without_passwords(typed.href))

    def may_be_private(self, host: str) -> bool:
        return host in self.named or "*" in self.named

    def headers_for(self, url: str) -> dict[str, str]:
        """Never for plain http or an unusual port, unless the user addressed the host that way."""
        if not self.headers:
            return {}
        target = urlsplit(url)
        origin = f"{target.scheme}://{target.netloc}"
        found = self.headers.get(origin, {})
        if url.startswith(self.github_api):
            found = found | self.headers.get(self.github_api.lower(), {})
        if origin in self.origins or (target.scheme == "https" and target.port is None):
            found = self.headers.get(target.hostname or "", {}) | found
        return self.headers.get(target.netloc, {}) | found if target.port else found

    def _name_setting(self, setting: str, address: str) -> None:
        try:
            self.name(URL(address).href)
        except ValueError:
            raise InputError(f"{setting} must hold an http or https address") from None

    def _add_headers(self, host: str, headers: object) -> None:
        if not isinstance(headers, dict) or not all(
            HEADER_NAME.fullmatch(name) and isinstance(value, str) and value.isprintable()
            for name, value in headers.items()
        ):
            raise InputError(f'the headers for {host} must be names with one-line values, as in {{"Cookie": "a=b"}}')
        self.headers.setdefault(host.lower(), {}).update(headers)
