"""Distances between rows, and the search for nearest neighbours."""
