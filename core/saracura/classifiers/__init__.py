"""Classifiers, one a file, in Weka's packages."""
