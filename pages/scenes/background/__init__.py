"""The Background page."""
