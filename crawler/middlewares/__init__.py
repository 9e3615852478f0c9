"""Downloader middlewares: what may be fetched, with what, and when."""
