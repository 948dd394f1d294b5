"""CSV, TSV and other text with separators."""
