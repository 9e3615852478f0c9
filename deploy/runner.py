"""scrapyd's runner, with the egg first on the path. scrapyd puts it last, behind any other copy of Winnow."""

import os
import sys

from scrapyd.runner import project_environment


def main() -> None:
    before = set(sys.path)
    with project_environment(os.environ["SCRAPY_PROJECT"]):
        sys.path.sort(key=lambda entry: entry in before)
        from scrapy.cmdline import execute

        execute()


if __name__ == "__main__":
    main()
