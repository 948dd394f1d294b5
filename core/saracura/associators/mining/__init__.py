"""The one engine behind Apriori and FPGrowth: items, frequent sets, rules, and the search for a support."""
