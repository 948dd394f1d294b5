"""Growing and pruning trees as in Quinlan (1993), C4.5: Programs for Machine Learning. J48 and PART use it.

The loop that grows a tree is `_split_nodes` in `trees/j48.py`. Read on in this order:

learner   the options that J48 and PART share
training  the table as arrays, sorted once for all folds
nodes     the tree under construction, and the partition of rows
splits    the choice of a test, with `tally` for nominal inputs and `cuts` for numeric ones
pruning   collapsing, subtree replacement and subtree raising
"""
