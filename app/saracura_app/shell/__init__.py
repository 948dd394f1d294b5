"""What every window has around its contents: starting up, menus, bars, keys, the manual and the error dialog."""
