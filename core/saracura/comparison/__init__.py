"""Which classifier is better: repeated experiments, and the statistics that judge them."""
