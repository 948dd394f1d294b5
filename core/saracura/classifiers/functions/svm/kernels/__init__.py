"""Kernel functions for support vector machines, one a file."""
