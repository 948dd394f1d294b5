"""Attribute evaluators, one a file."""
