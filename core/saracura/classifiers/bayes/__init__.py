"""Classifiers that apply Bayes' rule."""
