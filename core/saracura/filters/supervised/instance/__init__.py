"""Filters that drop, repeat or reweight rows by their class."""
