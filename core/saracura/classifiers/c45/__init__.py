"""What J48, PART and Id3 share: nodes and their rows, the choice of a split, and the estimate of errors."""
