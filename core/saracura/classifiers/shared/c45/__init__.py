"""Growing and pruning trees as in Quinlan (1993), C4.5: Programs for Machine Learning. J48 and PART use it."""
