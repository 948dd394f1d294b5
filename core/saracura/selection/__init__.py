"""Attribute evaluators and searches, one a file."""
