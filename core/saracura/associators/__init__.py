"""Association rules, one algorithm a file."""
