"""Pictures of where a classifier predicts each class, and the points that they are learned from."""
