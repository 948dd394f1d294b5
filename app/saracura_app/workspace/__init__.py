"""A window's work in progress: its table, undo stack, jobs, settings and autosave."""
