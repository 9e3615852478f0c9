from ipaddress import IPv4Address, IPv6Address, ip_address

from scrapy import Request
from scrapy.exceptions import CannotResolveHostError
from scrapy.http import Response
from scrapy.utils.defer import maybe_deferred_to_future
from scrapy.utils.httpobj import urlparse_cached
from twisted.internet.error import DNSLookupError

from crawler.middlewares.base import RunMiddleware
from crawler.middlewares.failures import Unfetched
from crawler.refusals import Refusal


class PrivateAddressMiddleware(RunMiddleware):
    """Keeps pages from sending the crawler to a private host that the user did not name."""

    async def process_request(self, request: Request) -> None:
        host = urlparse_cached(request).hostname or ""
        if self.run.access.may_be_private(host):
            return
        try:
            address = ip_address(host)
        except ValueError:
            from twisted.internet import reactor

            try:
                # The connection asks the same resolver, and gets this answer from its cache.
                address = ip_address(await maybe_deferred_to_future(reactor.resolve(host)))  # type: ignore[arg-type]
            except DNSLookupError as error:
                if request.meta.get("proxy"):  # only the proxy may be able to resolve outside names
                    return
                raise CannotResolveHostError(host) from error
        _check(host, address)

    def process_response(self, request: Request, response: Response) -> Response:
        """With the DNS cache off, a second lookup could have given another answer."""
        host = urlparse_cached(request).hostname or ""
        if response.ip_address and not request.meta.get("proxy") and not self.run.access.may_be_private(host):
            _check(host, response.ip_address)
        return response


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        address = address.ipv4_mapped or address.sixtofour or address
    return address.is_global and not (address.is_multicast or address.is_reserved)


def _check(host: str, address: IPv4Address | IPv6Address) -> None:
    if not is_public(address):
        detail = f"It leads to {host}, a private or loopback host ({address}) that you did not name."
        raise Unfetched(Refusal("private_address", detail))
