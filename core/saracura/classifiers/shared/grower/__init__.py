"""Top-down induction of trees, for every tree learner but those of the C4.5 family.

A `Grower` is put together from parts: a criterion that scores splits (`criteria`), a sampler that picks the attributes
to try (`sampler`), a pruner (`pruning`) and a leaf model (`leaves`).
"""
