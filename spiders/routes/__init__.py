"""A route knows one kind of source: what to fetch first, and what each reply leads to."""
