"""Filters that drop, repeat or reorder rows."""
