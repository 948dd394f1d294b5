"""The search for frequent itemsets and rules that the associators share."""
