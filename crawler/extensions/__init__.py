"""Scrapy extensions: the start and end of a run, its progress and its feeds."""
