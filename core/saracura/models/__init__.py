"""Kinds of model that several schemes fit and that windows display."""
