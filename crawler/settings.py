"""Scrapy's settings. Winnow's own, with their defaults, are the fields of the `*Options` classes."""

import os

from crawler.version import VERSION

# scrapy-poet and the cookie jar use tldextract, which would otherwise download the public suffix list unasked.
os.environ.setdefault("TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS", "")
# There is a worker for each core already.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

BOT_NAME = "winnow"
SPIDER_MODULES = ["spiders"]
COMMANDS_MODULE = "crawler.commands"
ADDONS = {"scrapy_poet.Addon": 300, "crawler.fleet.addon.FleetAddon": 400}
SCRAPY_POET_PROVIDERS = {"crawler.pages.ReadingProvider": 300}

ITEM_PIPELINES = {
    "pipelines.strip.StripPipeline": 100,
    "pipelines.refuse.RefusePipeline": 200,
    "pipelines.links.LinksPipeline": 300,
    "pipelines.gates.LinkPositionPipeline": 310,
    "pipelines.gates.SelfPromotionPipeline": 320,
    "pipelines.gates.OwnerDiversityPipeline": 330,
    "pipelines.postprocess.PostProcessPipeline": 400,
    "pipelines.deduplicate.DeduplicatePipeline": 800,
    "pipelines.export.ExportPipeline": 900,
}

DOWNLOADER_MIDDLEWARES = {
    "scrapy.downloadermiddlewares.offsite.OffsiteMiddleware": None,
    "crawler.middlewares.scope.ScopeMiddleware": 50,
    "crawler.middlewares.revalidation.RevalidationMiddleware": 60,
    "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
    "crawler.middlewares.robots.RobotsMiddleware": 100,
    "scrapy_poet.InjectionMiddleware": None,
    "crawler.middlewares.injection.LeanInjectionMiddleware": 543,
    "scrapy.downloadermiddlewares.retry.RetryMiddleware": None,
    "crawler.middlewares.retry.BackOffMiddleware": 550,
    "crawler.middlewares.credentials.CredentialsMiddleware": 710,
    "crawler.middlewares.private.PrivateAddressMiddleware": 760,
    "crawler.middlewares.pacing.PacingMiddleware": 950,
}
# Routes keep their own scope and depth. These would drop addresses, or end the crawl, with no refusal.
SPIDER_MIDDLEWARES = {
    "scrapy.spidermiddlewares.start.StartSpiderMiddleware": None,
    "scrapy.spidermiddlewares.httperror.HttpErrorMiddleware": None,
    "scrapy.spidermiddlewares.urllength.UrlLengthMiddleware": None,
    "scrapy.spidermiddlewares.depth.DepthMiddleware": None,
}
EXTENSIONS = {
    "scrapy.extensions.feedexport.FeedExporter": None,
    "crawler.extensions.feeds.FeedDelivery": 0,
    "scrapy.extensions.throttle.AutoThrottle": None,
    "crawler.extensions.throttle.RerunAwareThrottle": 0,
    "crawler.extensions.lifecycle.Lifecycle": 0,
    "crawler.extensions.progress.Progress": 0,
}

# Polite
USER_AGENT = f"Winnow/{VERSION} (Scrapy crawler for knowledge bases)"
ROBOTSTXT_OBEY = True
CONCURRENT_REQUESTS = 32
CONCURRENT_REQUESTS_PER_DOMAIN = 4
DOWNLOAD_DELAY = 0.25
AUTOTHROTTLE_ENABLED = True
AUTOTHROTTLE_START_DELAY = 0.5
AUTOTHROTTLE_TARGET_CONCURRENCY = 2.0
SCHEDULER_MEMORY_QUEUE = "scrapy.squeues.FifoMemoryQueue"
SCHEDULER_PRIORITY_QUEUE = "crawler.middlewares.pacing.FreeHostQueue"

# Safe
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
DOWNLOAD_HANDLERS = dict.fromkeys(("file", "data", "ftp", "ftps", "s3"))
DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_MAXSIZE = 10 * 1024 * 1024
DOWNLOAD_WARNSIZE = 0
DOWNLOAD_TIMEOUT = 30
REDIRECT_MAX_TIMES = 10
METAREFRESH_MAXDELAY = 5
RESPONSE_MAX_ACTIVE_SIZE = 20_000_000

FEED_MODE = "append"
FEED_EXPORT_ENCODING = "utf-8"
FEED_EXPORTERS = dict.fromkeys(("jsonlines", "jsonl", "jl"), "crawler.extensions.feeds.LinesExporter")
FEED_STORAGES = dict.fromkeys(("", "file"), "crawler.extensions.feeds.MendedFileStorage")

LOG_LEVEL = "INFO"
LOG_FORMAT = "%(asctime)s %(levelname)s %(message)s"
LOG_FORMATTER = "crawler.extensions.progress.QuietFormatter"
# What these warn of ends as a refusal. A LOG_LEVEL given on the command line lets them all speak.
LOG_LEVELS = {"scrapy": "ERROR", "scrapy_poet": "WARNING"}
RETRY_GIVE_UP_LOG_LEVEL = "DEBUG"
WARN_ON_GENERATOR_RETURN_VALUE = False

globals().update({name: value for name, value in os.environ.items() if name.startswith("WINNOW_")})
