"""Association rules: the associators, the rules that they find, and the views of those rules."""
