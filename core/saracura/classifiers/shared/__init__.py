"""Parts that classifiers of several packages share."""
