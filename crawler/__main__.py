"""The `winnow` command: Scrapy's command line with this project's settings, from any folder."""


def main() -> None:
    # Spawned workers import this module again, and need none of these.
    import gc
    import os
    import sys

    os.environ.setdefault("SCRAPY_SETTINGS_MODULE", "crawler.settings")
    from crawler.cli.direct import run_directly

    if (status := run_directly(sys.argv[1:])) is not None:
        gc.freeze()  # or the interpreter would search every module for garbage on its way out
        sys.exit(status)
    from scrapy.cmdline import execute

    execute()


if __name__ == "__main__":
    main()
