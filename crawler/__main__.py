"""The `winnow` command: Scrapy's command line with this project's settings, from any folder."""


def main() -> None:
    # Spawned workers import this module again, and need none of these.
    import os
    import sys

    os.environ.setdefault("SCRAPY_SETTINGS_MODULE", "crawler.settings")
    from crawler.cli.direct import run_directly

    if (status := run_directly(sys.argv[1:])) is not None:
        sys.exit(status)
    from scrapy.cmdline import execute

    execute()


if __name__ == "__main__":
    main()
