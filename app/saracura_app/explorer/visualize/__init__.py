"""The Visualize tab, with a file for each kind of picture."""
