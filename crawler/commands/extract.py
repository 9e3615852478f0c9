from crawler.cli import extract
from crawler.cli.scrapy_command import OfflineCommand


class Command(OfflineCommand):
    module = extract
