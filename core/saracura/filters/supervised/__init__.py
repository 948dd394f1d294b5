"""Filters that look at the class."""
