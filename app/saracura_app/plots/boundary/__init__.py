"""The plot of a decision boundary."""
