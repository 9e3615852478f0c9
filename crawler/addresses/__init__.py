"""Reading addresses: canonical forms, repo slugs, identifiers and click trackers."""
