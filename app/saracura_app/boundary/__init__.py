"""The Boundary Visualizer."""
