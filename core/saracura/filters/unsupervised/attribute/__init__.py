"""Filters that add, remove or convert attributes."""
