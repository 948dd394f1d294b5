"""Decision trees, whichever learner grew them."""
