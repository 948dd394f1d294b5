"""Classifiers whose model is a formula."""
