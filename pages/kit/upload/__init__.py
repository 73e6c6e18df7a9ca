"""The panels that take a visitor's files."""
