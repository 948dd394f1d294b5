"""The drawing of a decision tree."""
