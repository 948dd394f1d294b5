"""Attribute selection: an evaluator scores attributes, and a search chooses by those scores."""
