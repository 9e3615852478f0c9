"""Requests that got no reply, as refusals."""

from scrapy.exceptions import (
    CannotResolveHostError,
    DownloadConnectionRefusedError,
    DownloadTimeoutError,
    IgnoreRequest,
    ResponseDataLossError,
)

from crawler.refusals import Refusal

CAUSES: dict[type[BaseException], str] = {
    CannotResolveHostError: "The host name does not resolve.",
    DownloadConnectionRefusedError: "The connection was refused.",
    ResponseDataLossError: "The reply was cut short.",
    DownloadTimeoutError: "No whole reply came in time (DOWNLOAD_TIMEOUT).",
}
LONGEST_CAUSE = 300


class Unfetched(IgnoreRequest):
    """Raised by a middleware that will not let a request through."""

    def __init__(self, refusal: Refusal) -> None:
        super().__init__(refusal.detail)
        self.refusal = refusal


class Stopping(IgnoreRequest):
    """The run is ending. The address is left for the next one."""


def refusal_for(error: BaseException) -> Refusal:
    if isinstance(error, Unfetched):
        return error.refusal
    # Scrapy gives these failures no types of their own.
    message = str(error)
    if "download max size" in message or "DOWNLOAD_MAXSIZE" in message:
        return Refusal("too_large", "Its body, compressed or not, is larger than DOWNLOAD_MAXSIZE allows.")
    if "max redirections" in message:
        return Refusal(
            "http_error", "It redirects in a loop, or more often than REDIRECT_MAX_TIMES.", "Check the address."
        )
    if "certificate" in message.lower() or "VerificationError" in message:
        return Refusal("http_error", "Its TLS certificate could not be verified.")
    return Refusal("http_error", CAUSES.get(type(error), f"{type(error).__name__}: {message[:LONGEST_CAUSE]}"))
