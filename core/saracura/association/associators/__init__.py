"""The associators, one a file."""
