"""The data folder: append-only logs, the raw archive, and the state that indexes them."""
