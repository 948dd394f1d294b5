"""The base class of each family of schemes, with what its `fit` returns."""
