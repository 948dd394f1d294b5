"""Model and project files. docs/file-format.md describes the format, and how to change what it holds."""
