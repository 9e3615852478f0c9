"""Several workers on one crawl, through Redis. Nothing here runs unless WINNOW_REDIS_URL is set."""
