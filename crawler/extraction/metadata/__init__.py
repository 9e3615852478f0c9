"""Title, authors, date and the rest of what a page says about itself."""
