"""Working out what a text or a sheet does not declare: where its table is, and each column's type."""
