"""What kind of page this is, whether to keep it, and which of its links count."""
