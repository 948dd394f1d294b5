"""Classifiers whose model is one or more decision trees."""
