"""Measures of dependence that several evaluators share."""
