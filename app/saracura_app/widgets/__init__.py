"""Parts that the windows share."""
