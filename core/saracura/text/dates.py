"""Dates in the text of models, which hold them as milliseconds."""

DAY = 86_400_000
"""In milliseconds."""
