"""Testing schemes on data, and the figures that come of it."""
