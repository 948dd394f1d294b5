"""The Select attributes tab and its pages."""
