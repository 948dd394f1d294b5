"""Images as tables. Pillow, scikit-image and scipy load on first use."""
