"""From a tree to the main content: blocks, scores, text, Markdown and metadata."""
