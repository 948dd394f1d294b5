"""The Explorer: the main window, with a folder for each tab."""
