"""From what a user types or pastes in the viewer to edits of the table."""
