"""What every layer needs: errors, numbers as text, names for array types, and the mark of a stored class."""
