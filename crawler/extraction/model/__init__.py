"""The block model: a small network over the outline of a page, run in NumPy."""
