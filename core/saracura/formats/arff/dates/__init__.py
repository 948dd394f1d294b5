"""Dates in ARFF, which follow Java's patterns, calendar and time zones."""
