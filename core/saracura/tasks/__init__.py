"""Running a clusterer, a detector, an attribute selection or a saved model on a table, and the result of each."""
