"""Scrapy commands. Scrapy imports them all at every start, so heavy imports stay inside `run`."""
