"""The Preprocess tab: what the table holds, and the steps that change it."""
