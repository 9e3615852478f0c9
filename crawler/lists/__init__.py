"""Awesome lists: from a tree to entries, each with its name, description and heading path."""
