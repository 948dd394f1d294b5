"""Detectors of odd rows, one a file."""
