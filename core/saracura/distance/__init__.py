"""Distances between rows, and the search for nearest neighbours.

There is one `Distance` (`metric`). `FeatureSpace` adds imputation to it, for the methods that have no class.
`NeighbourSearch` finds neighbours while ruling most rows out, by a `kd_tree` or by `bounds`, and `scan` measures every
pair, for the methods that need that.
"""
