"""Readers of what users type and save: arguments, address lists and subscriptions."""
