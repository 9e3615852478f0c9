"""Extraction of pages that are already on disk: files, folders and WARC archives."""
