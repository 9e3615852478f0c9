from crawler.cli import report
from crawler.cli.scrapy_command import OfflineCommand


class Command(OfflineCommand):
    module = report
