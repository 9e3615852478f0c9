"""Every host here is a loopback server that the test starts."""

import gzip
import resource
import ssl
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from crawler.middlewares.private import is_public
from tests.support.pages import article, rss
from tests.support.runner import everything_written
from tests.support.server import Reply, redirect

MOCK_RESOLVER = """
from scrapy.resolver import CachingThreadedResolver
from twisted.internet.defer import succeed

class Resolver(CachingThreadedResolver):
    def getHostByName(self, name, timeout=()):
        return succeed("127.0.0.2" if name.endswith(".test") else name)
"""
# Notes every connection and listener of the crawl, its workers included.
WATCHER = """
import sys
def note(event, arguments):
    if event in ("socket.connect", "socket.bind") and isinstance(arguments[1], tuple):
        print(event, *arguments[1][:2], file=open("sockets.txt", "a"))
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        print("lookup", arguments[0], file=open("sockets.txt", "a"))
sys.addaudithook(note)
"""


def test_pages_cannot_lead_to_a_private_host_that_the_user_did_not_name(site, serve, winnow):
    inner = serve("127.0.0.2")
    inner["/secret"] = article("secret")
    (winnow.folder / "mock.py").write_text(MOCK_RESOLVER)
    spellings = ("127.0.0.2", "intranet.test", "[::ffff:127.0.0.2]")
    for number, host in enumerate(spellings):
        site[f"/{number}"] = redirect(f"http://{host}:{inner.port}/secret")
    site["/3"] = f'<html><head><meta http-equiv="refresh" content="0;url={inner.url("/secret")}"></head></html>'
    addresses = [site.url(f"/{number}") for number in range(4)]
    result = winnow.capture(*addresses, TWISTED_DNS_RESOLVER="mock.Resolver", code=1)
    assert result.reasons == dict.fromkeys(addresses, "private_address")

    site["/rss"] = rss([inner.url("/secret")])
    (winnow.folder / "subscriptions.toml").write_text(f'feed = "{site.url("/rss")}"')
    assert winnow.crawl("subscriptions").reason_counts == {"private_address": 1}
    assert inner.hits == []
    assert winnow.crawl("subscriptions", WINNOW_PRIVATE_HOSTS="127.0.0.2").urls == [inner.url("/secret")]


@pytest.mark.parametrize(
    "address", ["10.1.2.3", "192.168.0.1", "100.64.0.1", "0.0.0.0", "::1", "fd00::1", "2002:7f00:1::"]
)
def test_ranges_that_are_not_public(address):
    assert not is_public(ip_address(address))


def test_only_http_and_https_are_fetched(site, winnow):
    secret = winnow.folder / "secret.html"
    secret.write_text(article("secret"))
    site["/out"] = redirect(secret.as_uri())
    result = winnow.capture(site.url("/out"))
    assert (result.records, result.reason_counts) == ([], {"http_error": 1})


def test_no_listener_and_no_hidden_request(site, winnow):
    site["/post"] = Reply(article("quiet"), headers={"Set-Cookie": "a=b"})
    (winnow.folder / "sitecustomize.py").write_text(WATCHER)
    del winnow.env["TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS"]
    winnow.env["TLDEXTRACT_CACHE"] = str(winnow.folder / "cold")
    winnow.capture(site.url("/post"))
    events = set((winnow.folder / "sockets.txt").read_text().splitlines())
    # urllib3 binds, and does not listen, to learn whether IPv6 works.
    assert events - {"lookup 127.0.0.1", "socket.bind ::1 0"} == {f"socket.connect 127.0.0.1 {site.port}"}


def test_the_users_headers_go_to_their_host_alone_and_are_never_written(site, serve, winnow):
    other, other_port = serve("127.0.0.2"), serve()
    site["/post"] = Reply(article("mine"), headers={"Set-Cookie": "session=hunter2-reply"})
    site["/here"], site["/away"] = redirect("/post"), redirect(other.url("/post"))
    site["/next-door"] = redirect(other_port.url("/post"))
    other["/post"], other_port["/post"] = article("theirs"), article("next door")
    headers = {"127.0.0.1": {"Cookie": "member=hunter2-cookie", "X-Api-Key": "hunter2-key"}}
    addresses = map(site.url, ("/here", "/away", "/next-door"))
    result = winnow.capture(
        *addresses, WINNOW_HOST_HEADERS=headers, WINNOW_PRIVATE_HOSTS="127.0.0.2", LOG_LEVEL="DEBUG"
    )
    assert len(result.records) == 3
    assert site.asked("/post")[0].headers["X-Api-Key"] == "hunter2-key"
    assert "member=hunter2-cookie" in site.asked("/post")[0].headers["Cookie"]
    assert not any(
        "hunter2-key" in str(hit.headers) or "member" in str(hit.headers) for hit in other.hits + other_port.hits
    )
    assert "hunter2" not in everything_written(winnow, result)


def test_a_password_in_an_address_is_used_and_never_written(site, winnow):
    site["/post"] = lambda hit: article("guarded") if hit.headers["Authorization"] else Reply("", 401)
    login = f"http://me:hunter2@127.0.0.1:{site.port}"
    addresses = (f"{login}/post", f"{login}/missing", "http://me:hunter2@127.0.0.1:1/", "ftp://me:hunter2@127.0.0.1/")
    result = winnow.capture(*addresses, LOG_LEVEL="DEBUG")
    assert result.urls == [site.url("/post")]
    assert "hunter2" not in everything_written(winnow, result)
    assert "hunter2" not in winnow.crawl("site", url="http://me:hunter2@bad host/", code=2).err


def test_certificates_are_verified(serve, winnow):
    key = ec.generate_private_key(ec.SECP256R1())
    name, now = x509.Name.from_rfc4514_string("CN=127.0.0.1"), datetime.now(UTC)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (winnow.folder / "self.pem").write_bytes(builder.sign(key, hashes.SHA256()).public_bytes(pem) + private)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(winnow.folder / "self.pem")
    site = serve(tls=context)
    site["/post"] = article("secure")
    assert "certificate" in winnow.capture(site.url("/post"), code=1).refusals[0]["detail"]
    assert site.hits == []
    assert len(winnow.capture(site.url("/post"), DOWNLOAD_VERIFY_CERTIFICATES=False).records) == 1


def test_pages_past_the_limits_are_refused_under_a_memory_cap(site, winnow):
    site["/huge"] = b"<p>" + b"x" * 11_000_000
    site["/bomb"] = Reply(gzip.compress(b" " * 200_000_000, 1), headers={"Content-Encoding": "gzip"})
    site["/deep"] = "<div>" * 500_000 + "text"
    site["/many"] = "<br>" * 2_400_000
    site["/post"] = article("ordinary")
    hostile = [site.url(path) for path in ("/huge", "/bomb", "/deep", "/many")]
    (winnow.folder / "urls.txt").write_text("\n".join([*hostile, site.url("/post")]))

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    result = winnow.run(*winnow.crawl_words("capture", urls="urls.txt"), preexec_fn=cap)
    assert result.reasons == dict.fromkeys(hostile, "too_large")
    assert result.urls == [site.url("/post")]
