"""The `winnow` command: Scrapy's command line with this project's settings, from any folder."""


def main() -> None:
    # Spawned workers import this module again, and need none of these.
    import os

    os.environ.setdefault("SCRAPY_SETTINGS_MODULE", "crawler.settings")
    from scrapy.cmdline import execute

    execute()


if __name__ == "__main__":
    main()
