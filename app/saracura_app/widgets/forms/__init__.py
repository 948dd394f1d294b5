"""Controls for schemes and their options."""
