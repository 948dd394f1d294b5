"""Transforms that several filters and tasks share."""
