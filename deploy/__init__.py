"""Running Winnow on scrapyd. This package belongs to the checkout, and is no part of the egg."""
