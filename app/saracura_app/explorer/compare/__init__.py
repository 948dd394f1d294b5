"""The Compare tab, with a file for each view of a result."""
