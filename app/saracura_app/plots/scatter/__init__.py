"""Scatter plots, and selecting points on them."""
