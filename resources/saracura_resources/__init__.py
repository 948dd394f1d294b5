"""Icons and style."""
