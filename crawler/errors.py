"""Failures that end a run with one line and a non-zero exit status."""


class WinnowError(Exception):
    """Its message names the cause, for a person."""


class InputError(WinnowError):
    """A wrong argument, setting or file."""


class StorageError(WinnowError):
    """The data folder cannot be read or written."""
