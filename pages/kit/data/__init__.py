"""Where the current data comes from, and the visitor's edits to it."""
