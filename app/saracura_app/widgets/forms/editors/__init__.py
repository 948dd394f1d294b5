"""Dialogs for options that are easier to pick than to type. `Option(editor=...)` names one by its file."""
