"""Searches, one a file."""
