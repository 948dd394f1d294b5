"""Edits by hand, and the diffs with which a Document undoes them."""
