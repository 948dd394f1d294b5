"""The Associate tab."""
