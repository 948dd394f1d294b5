"""Parts that filters of several packages share."""
