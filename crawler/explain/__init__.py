"""Why a page came out as it did, for a terminal or as a coloured page."""
