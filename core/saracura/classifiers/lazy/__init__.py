"""Classifiers that keep the training rows, and work only when asked."""
