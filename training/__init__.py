"""Trains the block model from a corpus folder. Run `python -m training --help`."""
