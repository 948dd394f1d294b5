"""Evaluating classifiers: test modes, splits, metrics and curves."""
