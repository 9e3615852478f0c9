from collections.abc import Iterable, Iterator
from typing import Any

from crawler.addresses.canonical import without_passwords
from crawler.errors import InputError
from crawler.inputs.address_lists import read_addresses
from crawler.run import Run
from crawler.visit import Source, Visit
from spiders.base import WinnowSpider, seed


class CaptureSpider(WinnowSpider):
    """Single addresses: url= or urls=FILE, with pick=, follow=, and for a Substack limit= and since=."""

    name = "capture"
    inputs = ("url", "urls")

    @classmethod
    def seeds(cls, run: Run, inputs: dict[str, Any], arguments: dict[str, Any]) -> Iterable[Visit]:
        """From Python, `url` may be a list."""
        if not any(inputs.values()):
            raise InputError("capture needs an address or a file of them: -a url=... or -a urls=FILE")
        typed = inputs.get("url") or []
        for address in [typed] if isinstance(typed, str) else typed:
            yield seed(run, cls.name, address, arguments)
        if inputs.get("urls"):
            yield from _from_file(run, inputs["urls"], arguments)


def _from_file(run: Run, path: str, arguments: dict[str, Any]) -> Iterator[Visit]:
    """One bad line costs only itself."""
    for address in read_addresses(path):
        try:
            yield seed(run, "capture", address, arguments)
        except InputError as error:
            notes = {"cause": f"In {path}: {error}."}
            yield Visit(Source("capture", "", arguments), without_passwords(address), "bad_address", notes=notes)
