"""The dialogs that turn images into tables."""
