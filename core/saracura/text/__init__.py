"""Pieces of Weka's fixed-width text, which models and reports share."""
