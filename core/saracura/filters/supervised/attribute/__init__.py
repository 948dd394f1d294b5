"""Filters that change the attributes by what they say of the class."""
