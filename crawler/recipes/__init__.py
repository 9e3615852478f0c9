"""Per-site rules that a user writes: what is content, what to remove, and where named fields are."""
