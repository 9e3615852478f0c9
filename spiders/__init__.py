"""The spiders find addresses and propose candidates."""
