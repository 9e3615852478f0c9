"""What the commands do, apart from Scrapy. `crawler.commands` offers them to it, and `direct` runs some without it.

A command is a module with a docstring for its help, `SUMMARY`, `SYNTAX`, `add_arguments` and `run`.
Scrapy imports them all at every start, so they import what does the work only when they run.
"""
