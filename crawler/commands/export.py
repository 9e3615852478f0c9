from crawler.cli import export
from crawler.cli.scrapy_command import OfflineCommand


class Command(OfflineCommand):
    module = export
